find_program(VIX_NODE node REQUIRED)
find_program(VIX_NPM npm REQUIRED)

# The page is bundled in the build folder, with its packages, so that building leaves the sources as they are.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/*")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
add_custom_command(
  OUTPUT node_modules/.package-lock.json
  COMMAND "${CMAKE_COMMAND}" -E copy "${here}/package.json" "${here}/package-lock.json" .
  COMMAND "${VIX_NPM}" ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS package.json package-lock.json
  COMMENT "Installing the web page's packages"
  VERBATIM)
add_custom_command(
  OUTPUT files.cc
  COMMAND "${CMAKE_COMMAND}" -E rm -rf src
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${here}/src" src
  COMMAND "${CMAKE_COMMAND}" -E copy "${here}/bundle.mjs" "${here}/tsconfig.json" .
  COMMAND "${VIX_NODE}" bundle.mjs files.cc
  DEPENDS ${sources} bundle.mjs tsconfig.json "${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json"
  COMMENT "Bundling the web page"
  VERBATIM)

add_library(vix_web STATIC "${CMAKE_CURRENT_BINARY_DIR}/files.cc")
vix_expose_headers(vix_web server)

find_package(absl REQUIRED)
find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(JPEG REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
add_library(vix_formats STATIC ${sources})
vix_expose_headers(vix_formats worker)
target_link_libraries(vix_formats
  PUBLIC vix_kernel
  PRIVATE absl::flat_hash_map assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
          JPEG::JPEG PNG::PNG PkgConfig::stb PkgConfig::webp PkgConfig::libzip pugixml::pugixml ZLIB::ZLIB)

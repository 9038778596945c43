# Run by `cmake --install`. Installs the kernel's public headers, and those that they include, from ROOT to INCLUDEDIR.
#
# Within Vix a header is "kernel/...". Installed it is "vix/kernel/...", as another program may have a kernel of its own.

set(pending
  bake/bake.h
  base/parallel.h
  base/status_macros.h
  condition/condition.h
  field/signed_distance.h
  lod/lods.h
  lod/meshlet_hierarchy.h
  measure/quad_quality.h
  measure/surface_distance.h
  remesh/decimate.h
  remesh/retopo.h
  sample/figures.h
  sample/sample.h
  scene/flatten.h
  uv/atlas.h
  uv/pack.h
  uv/unwrap.h)

cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
cmake_path(ABSOLUTE_PATH INCLUDEDIR BASE_DIRECTORY "${prefix}/" OUTPUT_VARIABLE includes)
set(installed "")
while(pending)
  list(POP_FRONT pending header)
  list(APPEND installed "${header}")
  file(READ "${ROOT}/kernel/${header}" text)
  string(REGEX MATCHALL "#include \"kernel/[^\"]+" included "${text}")
  list(TRANSFORM included REPLACE "#include \"kernel/" "")
  list(APPEND pending ${included})
  list(REMOVE_ITEM pending ${installed})

  cmake_path(GET header PARENT_PATH topic)
  # This records the file in the manifest, and gives it its mode.
  file(INSTALL "${ROOT}/kernel/${header}" DESTINATION "${includes}/vix/kernel/${topic}")
  string(REPLACE "#include \"kernel/" "#include \"vix/kernel/" text "${text}")
  file(WRITE "$ENV{DESTDIR}${includes}/vix/kernel/${header}" "${text}")
endwhile()

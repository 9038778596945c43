# Lets TARGET, and whatever links it, include headers as "FOLDER/...".
#
# The source root is on no include path. Each top-level folder is reached through a link of its own,
# so including a folder that a target does not link fails to build.
function(vix_expose_headers target folder)
  set(root "${PROJECT_BINARY_DIR}/include/${folder}")
  file(MAKE_DIRECTORY "${root}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}>")
endfunction()

# Adds the GoogleTest program NAME, made of every .cc file under the current folder.
function(vix_add_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
  add_executable(${name} ${sources})
  vix_expose_headers(${name} tests)
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O1)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

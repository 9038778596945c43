find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libseccomp REQUIRED IMPORTED_TARGET libseccomp)

add_subdirectory(formats)
add_subdirectory(sample)
add_subdirectory(jobs)

# The supervisor talks to the server and parses no model. The runner does the reverse.
file(GLOB sources CONFIGURE_DEPENDS "supervisor/*.cc")
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(vix_supervisor STATIC ${sources})
vix_expose_headers(vix_supervisor worker)
target_link_libraries(vix_supervisor PUBLIC vix_rpc vix_blobs PRIVATE vix_build_id)

add_executable(vixworker supervisor/main.cc)
target_link_libraries(vixworker PRIVATE vix_build_id vix_supervisor CLI11::CLI11)

add_library(vix_runner STATIC runner/fork_server.cc runner/result.cc runner/runner.cc runner/sandbox.cc)
vix_expose_headers(vix_runner worker)
target_link_libraries(vix_runner PUBLIC vix_kernel vix_proto PRIVATE vix_build_id vix_formats PkgConfig::libseccomp)

add_executable(vixrunner runner/main.cc)
target_link_libraries(vixrunner PRIVATE vix_jobs vix_runner)

# Abseil's thirty small libraries are half of the mappings that each job's fork copies and its exit drops. Named first,
# their archives take their place; only mold lets libraries that come later draw on them.
find_library(VIX_ABSEIL_ARCHIVE libabsl_base.a)
if(VIX_MOLD AND VIX_ABSEIL_ARCHIVE)
  cmake_path(REPLACE_FILENAME VIX_ABSEIL_ARCHIVE "libabsl_*.a" OUTPUT_VARIABLE pattern)
  file(GLOB archives "${pattern}")
  target_link_libraries(vixrunner PRIVATE ${archives})
endif()

find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

add_subdirectory(formats)
add_subdirectory(sample)
add_subdirectory(jobs)

# The supervisor talks to the server and parses no model. The runner does the reverse.
file(GLOB sources CONFIGURE_DEPENDS "supervisor/*.cc")
add_executable(vixworker ${sources})
vix_expose_headers(vixworker worker)
target_link_libraries(vixworker PRIVATE vix_build_id vix_rpc vix_storage CLI11::CLI11 spdlog::spdlog)

add_library(vix_runner STATIC runner/runner.cc runner/result.cc)
vix_expose_headers(vix_runner worker)
target_link_libraries(vix_runner PUBLIC vix_kernel vix_proto PRIVATE vix_build_id vix_formats)

add_executable(vixrunner runner/main.cc)
target_link_libraries(vixrunner PRIVATE vix_jobs vix_runner)

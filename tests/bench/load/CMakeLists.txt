find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "*.cc")
add_executable(load_bench ${sources})
target_link_libraries(load_bench PRIVATE farm_harness CLI11::CLI11)
target_compile_options(load_bench PRIVATE -O1)
# It stays in bin/, where it finds the programs that it measures.
add_dependencies(load_bench vixserver vixworker vixrunner)

find_package(CLI11 REQUIRED)
find_package(SQLite3 REQUIRED)

# Starts a farm's programs and speaks to them. The load benchmark uses it too.
file(GLOB sources CONFIGURE_DEPENDS "harness/*.cc")
add_library(farm_harness STATIC ${sources})
vix_expose_headers(farm_harness tests)
target_link_libraries(farm_harness PUBLIC vix_rpc)
target_compile_options(farm_harness PRIVATE -O1)

file(GLOB sources CONFIGURE_DEPENDS "*.cc")
add_executable(chaos_test ${sources})
target_link_libraries(chaos_test PRIVATE farm_harness CLI11::CLI11 SQLite::SQLite3)
target_compile_options(chaos_test PRIVATE -O1)
set_target_properties(chaos_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_dependencies(chaos_test scripted_programs)
set_source_files_properties(main.cc PROPERTIES
  COMPILE_DEFINITIONS "VIX_SCRIPTED_PROGRAMS=\"$<TARGET_FILE_DIR:scripted_runner>\"")

add_test(NAME Chaos.NoJobIsLostOrAnsweredWronglyOrTwice COMMAND chaos_test --jobs 400 --seed 1)
set_tests_properties(Chaos.NoJobIsLostOrAnsweredWronglyOrTwice PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)

find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(kernel)
add_subdirectory(platform)
add_subdirectory(proto)
add_subdirectory(storage)
add_subdirectory(server)
add_subdirectory(worker)
add_subdirectory(client)
add_subdirectory(scripted_runner)
add_subdirectory(e2e)

# fuzz/run.sh links these with clang. Here they are only compiled, so that the build and clang-tidy keep them sound.
find_package(nlohmann_json REQUIRED)
file(GLOB fuzzers CONFIGURE_DEPENDS "fuzz/*.cc")
add_library(fuzzers OBJECT ${fuzzers})
target_include_directories(fuzzers PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzzers PRIVATE vix_formats nlohmann_json::nlohmann_json)

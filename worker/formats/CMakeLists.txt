find_package(absl REQUIRED)
find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
add_library(vix_formats STATIC ${sources})
vix_expose_headers(vix_formats worker)
target_link_libraries(vix_formats
  PUBLIC vix_kernel
  PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG)

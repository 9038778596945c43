find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
add_library(vix_jobs STATIC ${sources})
vix_expose_headers(vix_jobs worker)
target_link_libraries(vix_jobs PUBLIC vix_kernel vix_proto PRIVATE vix_formats nlohmann_json::nlohmann_json)

find_package(CLI11 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(prometheus-cpp REQUIRED)
pkg_check_modules(Http REQUIRED IMPORTED_TARGET cpp-httplib libzip)
find_path(TOMLPLUSPLUS toml++/toml.h REQUIRED) # Used as headers alone.

add_subdirectory(web)

file(GLOB sources CONFIGURE_DEPENDS "*.cc" "*/*.cc")
list(FILTER sources EXCLUDE REGEX "/main.cc$")
add_library(vix_server STATIC ${sources})
vix_expose_headers(vix_server server)
target_link_libraries(vix_server
  PUBLIC vix_build_id vix_proto vix_storage
  PRIVATE vix_web vix_services gRPC::grpc++_reflection CLI11::CLI11 OpenSSL::SSL PkgConfig::Http prometheus-cpp::core)

add_executable(vixserver main.cc)
target_link_libraries(vixserver PRIVATE vix_server)

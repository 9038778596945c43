find_package(CLI11 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)
find_path(TOMLPLUSPLUS toml++/toml.h REQUIRED) # Used as headers alone.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
list(FILTER sources EXCLUDE REGEX "/main.cc$")
add_library(vix_server STATIC ${sources})
vix_expose_headers(vix_server server)
target_link_libraries(vix_server
  PUBLIC vix_build_id vix_proto vix_storage spdlog::spdlog
  PRIVATE vix_services gRPC::grpc++_reflection)

target_link_libraries(vix_server PRIVATE CLI11::CLI11 OpenSSL::Crypto)

add_executable(vixserver main.cc)
target_link_libraries(vixserver PRIVATE vix_server)

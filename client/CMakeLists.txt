find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "*.cc" "cli/*.cc")
list(FILTER sources EXCLUDE REGEX "/main.cc$")
add_library(vix_client STATIC ${sources})
vix_expose_headers(vix_client client)
target_link_libraries(vix_client PUBLIC vix_rpc PRIVATE vix_build_id CLI11::CLI11)

add_executable(vixclient cli/main.cc)
target_link_libraries(vixclient PRIVATE vix_client)
# The client starts these, so it is no use without them.
add_dependencies(vixclient vixserver vixworker vixrunner)

find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "*.cc" "batch/*.cc" "cli/*.cc")
list(FILTER sources EXCLUDE REGEX "/main.cc$")
add_library(vix_client STATIC ${sources})
vix_expose_headers(vix_client client)
target_link_libraries(vix_client PUBLIC vix_rpc PRIVATE vix_build_id $<BUILD_INTERFACE:CLI11::CLI11>)
# Only this file sees the blob store.
target_link_libraries(vix_client INTERFACE $<LINK_ONLY:vix_blobs>)
set_source_files_properties(in_place.cc PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/include/storage")

add_executable(vixclient cli/main.cc)
vix_expose_headers(vixclient client)
# The client starts these, so it is no use without them.
add_dependencies(vixclient vixserver vixworker vixrunner)

# Loading gRPC's fifty shared libraries takes half the time of a cache hit, so the client links their archives where
# the system has them. OpenSSL stays shared, for its security updates.
find_library(VIX_GRPC_ARCHIVE libgrpc++.a)
if(VIX_GRPC_ARCHIVE)
  find_package(OpenSSL REQUIRED)
  pkg_check_modules(Rpc REQUIRED QUIET grpc++ protobuf)
  list(REMOVE_ITEM Rpc_LIBRARIES ssl crypto rt pthread)
  list(REMOVE_DUPLICATES Rpc_LIBRARIES)
  list(JOIN Rpc_LIBRARIES ",-l" archives)
  # By file, since the targets would bring the shared libraries with them.
  foreach(library vix_client vix_blobs vix_rpc vix_proto vix_services vix_messages vix_platform vix_build_id)
    target_link_libraries(vixclient PRIVATE "$<TARGET_FILE:${library}>")
    add_dependencies(vixclient ${library})
  endforeach()
  target_link_libraries(vixclient PRIVATE "${VIX_UTF8PROC}")
  target_link_libraries(vixclient PRIVATE "-Wl,-Bstatic,--start-group,-l${archives},--end-group,-Bdynamic" OpenSSL::SSL)
  target_link_options(vixclient PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
else()
  target_link_libraries(vixclient PRIVATE vix_client)
endif()

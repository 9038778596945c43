find_package(absl REQUIRED)
find_package(Protobuf REQUIRED)

# Generated headers are system headers, so that warnings and lint leave them alone.
set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")

file(GLOB protos CONFIGURE_DEPENDS "vix/v1/*.proto")
set(message_sources "")
foreach(proto IN LISTS protos)
  cmake_path(GET proto STEM name)
  list(APPEND message_sources "${generated}/vix/v1/${name}.pb.cc" "${generated}/vix/v1/${name}.pb.h")
endforeach()
add_custom_command(
  OUTPUT ${message_sources}
  COMMAND protobuf::protoc -I "${CMAKE_CURRENT_SOURCE_DIR}" "--cpp_out=${generated}" ${protos}
  DEPENDS ${protos}
  COMMENT "Generating the messages")

add_library(vix_messages STATIC ${message_sources})
target_include_directories(vix_messages SYSTEM PUBLIC "${generated}")
target_compile_options(vix_messages PRIVATE -O1 -w)
target_link_libraries(vix_messages PUBLIC protobuf::libprotobuf)

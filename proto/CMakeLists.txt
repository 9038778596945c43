find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED GLOBAL)
find_package(gRPC REQUIRED GLOBAL)
pkg_check_modules(VixRegex REQUIRED IMPORTED_TARGET re2)

# Adds the library TARGET, made of the code that protoc writes for PROTOS, which are relative to the current folder:
# their messages, or with GRPC their services.
function(vix_add_protos target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "" "PROTOS")
  set(generated "${PROJECT_BINARY_DIR}/generated")
  file(MAKE_DIRECTORY "${generated}")
  if(arg_GRPC)
    set(infix grpc.pb)
    set(generator "--grpc_out=${generated}" "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
  else()
    set(infix pb)
    set(generator "--cpp_out=${generated}")
  endif()
  list(TRANSFORM arg_PROTOS REPLACE "(.*)proto$" "${generated}/\\1${infix}.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM arg_PROTOS REPLACE "(.*)proto$" "${generated}/\\1${infix}.h" OUTPUT_VARIABLE headers)
  add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc -I . -I "${PROJECT_SOURCE_DIR}/proto" -I "${Protobuf_INCLUDE_DIR}"
            ${generator} ${arg_PROTOS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS ${arg_PROTOS}
    COMMENT "Generating ${target}")
  add_library(${target} STATIC ${sources})
  # As system headers, they are left alone by warnings and lint.
  target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${generated}>")
  target_compile_options(${target} PRIVATE -O1 -w)
endfunction()

file(GLOB protos CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "vix/v1/*.proto")
vix_add_protos(vix_messages PROTOS ${protos})
target_link_libraries(vix_messages PUBLIC protobuf::libprotobuf)

vix_add_protos(vix_services GRPC PROTOS vix/v1/service.proto)
target_link_libraries(vix_services PUBLIC vix_messages gRPC::grpc++)

file(GLOB recipes CONFIGURE_DEPENDS "catalogue/*/*.json")
set(embed "${PROJECT_SOURCE_DIR}/deploy/cmake/catalogue.cmake")
set(catalogue "${PROJECT_BINARY_DIR}/generated/catalogue.cc")
add_custom_command(
  OUTPUT "${catalogue}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/catalogue" "-DOUTPUT=${catalogue}" -P "${embed}"
  DEPENDS ${recipes} "${embed}" catalogue/garment catalogue/outfit
  COMMENT "Embedding the recipes"
  VERBATIM)

# The messages and what follows from them. It links no gRPC, so the runner can use it.
file(GLOB sources CONFIGURE_DEPENDS "*.cc" "json/*.cc" "outputs/*.cc" "settings/*.cc")
add_library(vix_proto STATIC ${sources} "${catalogue}")
vix_expose_headers(vix_proto proto)
target_link_libraries(vix_proto PUBLIC vix_messages vix_platform $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                                PRIVATE PkgConfig::VixRegex)

add_library(vix_rpc STATIC rpc/channel.cc rpc/credentials.cc)
target_link_libraries(vix_rpc PUBLIC vix_proto PRIVATE vix_services)

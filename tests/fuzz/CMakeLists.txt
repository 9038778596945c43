# A project of its own, as it needs clang and sanitisers throughout. run.sh builds it.
cmake_minimum_required(VERSION 3.25)
project(VixFuzz LANGUAGES C CXX)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")

set(CMAKE_CXX_STANDARD 20)
# Debian's libraries are built by GCC, whose names for templates clang 18 left.
add_compile_options(-O1 -gline-tables-only -ffp-contract=off -fclang-abi-compat=17 -D_GLIBCXX_ASSERTIONS
                    -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -Wno-deprecated-declarations)
add_link_options(-fsanitize=address,undefined,fuzzer)
include_directories("${root}")

foreach(package absl draco JPEG meshoptimizer nlohmann_json PkgConfig PNG TBB)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET stb libwebp)
link_libraries(absl::flat_hash_map absl::statusor absl::str_format absl::strings draco::draco JPEG::JPEG
               meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::codecs PNG::PNG TBB::tbb)

function(add_sources name)
  list(TRANSFORM ARGN PREPEND "${root}/")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(read_model|read_curves|scan|write_model)\\.cc$")
  add_library(${name} STATIC ${sources})
endfunction()

add_sources(formats kernel/base/*.cc kernel/scene/*.cc worker/formats/*.cc worker/formats/image/*.cc)
# Parsing these is most of the time that each file takes.
target_precompile_headers(formats PRIVATE <algorithm> <filesystem> <iostream> <map> <set> <absl/status/statusor.h>
                          <absl/strings/str_format.h> <absl/strings/str_join.h> <nlohmann/json.hpp>)
foreach(format gltf obj ply stl vxspline)
  add_sources(${format} worker/formats/${format}/*.cc worker/formats/${format}/*/*.cc)
  target_precompile_headers(${format} REUSE_FROM formats)
endforeach()

foreach(format gltf image obj ply stl vxspline)
  add_executable(${format}_fuzzer ${format}_fuzzer.cc)
  target_link_libraries(${format}_fuzzer $<TARGET_NAME_IF_EXISTS:${format}> formats)
  target_precompile_headers(${format}_fuzzer REUSE_FROM formats)
endforeach()
target_sources(gltf_fuzzer PRIVATE json_mutator.cc)

cmake_minimum_required(VERSION 3.25)
project(Vix VERSION 0.1.0 LANGUAGES C CXX)

include(deploy/cmake/toolchain.cmake)
include(deploy/cmake/components.cmake)

add_subdirectory(kernel)
add_subdirectory(proto)
add_subdirectory(worker)

option(VIX_TESTS "Build the tests and benchmarks" ON)
if(VIX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

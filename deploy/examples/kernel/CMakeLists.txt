cmake_minimum_required(VERSION 3.20)
project(Remesh LANGUAGES CXX)

find_package(Vix 0.1 REQUIRED COMPONENTS kernel)

add_executable(remesh remesh.cc)
target_link_libraries(remesh PRIVATE Vix::kernel)

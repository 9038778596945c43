cmake_minimum_required(VERSION 3.20)
project(Submit LANGUAGES CXX)

find_package(Vix 0.1 REQUIRED COMPONENTS client)

add_executable(submit submit.cc)
target_link_libraries(submit PRIVATE Vix::client)

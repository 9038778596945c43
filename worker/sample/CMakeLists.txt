find_package(CLI11 REQUIRED)

add_executable(vixsample main.cc)
target_link_libraries(vixsample PRIVATE vix_build_id vix_formats vix_platform CLI11::CLI11)

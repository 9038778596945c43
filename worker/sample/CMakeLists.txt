find_package(CLI11 REQUIRED)

add_executable(vixsample main.cc)
target_link_libraries(vixsample PRIVATE vix_formats CLI11::CLI11)

find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(kernel)
add_subdirectory(worker)

find_package(SQLite3 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "*.cc")
add_library(vix_storage STATIC ${sources})
vix_expose_headers(vix_storage storage)
target_link_libraries(vix_storage PUBLIC vix_platform PRIVATE SQLite::SQLite3)

find_package(SQLite3 REQUIRED)

# Workers and clients on the server's host use its blobs in place, and never its index.
add_library(vix_blobs STATIC blob_store.cc disk.cc)
vix_expose_headers(vix_blobs storage)
target_link_libraries(vix_blobs PUBLIC vix_platform)

file(GLOB sources CONFIGURE_DEPENDS "*.cc")
list(FILTER sources EXCLUDE REGEX "/(blob_store|disk)\\.cc$")
add_library(vix_storage STATIC ${sources})
target_link_libraries(vix_storage PUBLIC vix_blobs PRIVATE SQLite::SQLite3)

find_package(absl REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(embree 3 REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(TBB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
add_library(vix_kernel STATIC ${sources})
vix_expose_headers(vix_kernel kernel)
target_link_libraries(vix_kernel
  PUBLIC absl::status absl::statusor absl::strings absl::str_format absl::function_ref absl::inlined_vector
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> embree meshoptimizer::meshoptimizer TBB::tbb
          absl::flat_hash_map absl::flat_hash_set)

# At -O2, GCC leaves loops of unknown length unvectorised.
set_source_files_properties(linear/cholesky.cc linear/dense.cc linear/rounding.cc PROPERTIES COMPILE_OPTIONS -O3)

# Language level, warnings, and the flags that keep results the same on every x86-64 host.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

option(VIX_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wshadow -Wno-sign-compare -Wno-missing-field-initializers -Wno-maybe-uninitialized
                    $<$<BOOL:${VIX_WERROR}>:-Werror>)

# A fused multiply-add rounds differently, and Eigen would size its blocks by the host's caches.
add_compile_options(-ffp-contract=off -fno-math-errno -fcx-limited-range)
add_compile_definitions(EIGEN_NO_CPUID EIGEN_DONT_PARALLELIZE EIGEN_MPL2_ONLY)

set(VIX_SANITIZE "" CACHE STRING "Instrument everything with this sanitizer: address or thread")
if(VIX_SANITIZE)
  set(VIX_SANITIZER_FLAGS -fsanitize=${VIX_SANITIZE} -fno-omit-frame-pointer -g1)
  add_compile_options(${VIX_SANITIZER_FLAGS})
  add_link_options(-fsanitize=${VIX_SANITIZE})
endif()

find_program(VIX_CCACHE ccache)
if(VIX_CCACHE)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${VIX_CCACHE}")
endif()

find_program(VIX_MOLD mold)
if(VIX_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)

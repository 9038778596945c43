find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_library(VIX_UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "*.cc" "usage/*.cc")
add_library(vix_platform STATIC ${sources})
vix_expose_headers(vix_platform platform)
target_link_libraries(vix_platform
  PUBLIC absl::status absl::statusor absl::strings absl::str_format absl::function_ref Threads::Threads
  PRIVATE absl::cleanup "$<BUILD_INTERFACE:CLI11::CLI11;nlohmann_json::nlohmann_json>" OpenSSL::Crypto spdlog::spdlog
          "${VIX_UTF8PROC}")

# The status macros are all that the service sees of the kernel.
set(borrowed "${PROJECT_BINARY_DIR}/include/platform/kernel/base")
file(MAKE_DIRECTORY "${borrowed}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/kernel/base/status_macros.h" "${borrowed}/status_macros.h" SYMBOLIC)

// What DecodeImage chooses from. Each fills a raster of the size that the header claims, and fails with the library's
// own words for the damage.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "kernel/image/raster.h"

namespace vix {

absl::Status DecodePng(std::string_view bytes, Raster& raster);
absl::Status DecodeJpeg(std::string_view bytes, Raster& raster);
absl::Status DecodeWebp(std::string_view bytes, Raster& raster);

inline constexpr const char* kEndsEarly = "it is truncated";
inline constexpr const char* kTwoSizes = "it states two sizes";

}  // namespace vix

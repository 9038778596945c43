#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "kernel/image/raster.h"
#include "kernel/preview/picture.h"

namespace vix {

// Grey or RGB, with or without alpha: the least that holds the pixels. Packed for speed more than for size.
absl::StatusOr<std::string> EncodePng(const Raster& raster);
absl::StatusOr<std::string> EncodePng(const Grey16Raster& raster);
absl::StatusOr<std::string> EncodePng(const Picture& picture);

// `quality` runs from 1 to 100. Alpha is dropped. Colour keeps its full resolution, as maps of data need.
absl::StatusOr<std::string> EncodeJpeg(const Raster& raster, int quality = 90);

// `quality` runs from 1 to 100, and 100 loses nothing. WebP holds at most 16,383 pixels along a side.
absl::StatusOr<std::string> EncodeWebp(const Raster& raster, int quality = 90);

}  // namespace vix

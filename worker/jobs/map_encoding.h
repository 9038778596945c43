// How the images that a job draws become files.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "kernel/image/raster.h"
#include "worker/formats/image/image_header.h"

namespace vix {

namespace v1 {
class TextureSettings;
}

ImageType ImageTypeOf(const v1::TextureSettings& settings);

bool HasAlpha(const Raster& raster);

// A map of data bears less loss than colours for the eye. JPEG has no alpha, so a map that needs it stays PNG.
absl::StatusOr<std::string> EncodeMap(const Raster& raster, ImageType format, bool holds_data);

}  // namespace vix

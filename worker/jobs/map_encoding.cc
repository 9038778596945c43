#include "worker/jobs/map_encoding.h"

#include <algorithm>

#include "vix/v1/settings.pb.h"
#include "worker/formats/image/encode_image.h"

namespace vix {

ImageType ImageTypeOf(const v1::TextureSettings& settings) {
  if (settings.texture_format() == v1::TEXTURE_FORMAT_JPEG) return ImageType::kJpeg;
  return settings.texture_format() == v1::TEXTURE_FORMAT_WEBP ? ImageType::kWebp : ImageType::kPng;
}

bool HasAlpha(const Raster& raster) {
  return std::ranges::any_of(raster.pixels, [](const Rgba& pixel) { return pixel[3] != 255; });
}

absl::StatusOr<std::string> EncodeMap(const Raster& raster, ImageType format, bool holds_data) {
  constexpr int kForColours = 92, kForData = 96, kLossless = 100;
  // Lossy WebP halves the resolution of colour, which would mix the channels of data.
  if (format == ImageType::kWebp) return EncodeWebp(raster, holds_data ? kLossless : kForColours);
  if (format == ImageType::kPng || HasAlpha(raster)) return EncodePng(raster);
  return EncodeJpeg(raster, holds_data ? kForData : kForColours);
}

}  // namespace vix

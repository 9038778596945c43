#include <webp/decode.h>
#include <webp/encode.h>

#include "worker/formats/image/decoders.h"
#include "worker/formats/image/encode_image.h"

namespace vix {

absl::Status DecodeWebp(std::string_view bytes, Raster& raster) {
  WebPDecoderConfig config;
  if (WebPInitDecoderConfig(&config) == 0) return absl::InternalError("libwebp is of another version");
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {.rgba = raster.pixels.front().data(),
                          .stride = raster.width * static_cast<int>(sizeof(Rgba)),
                          .size = raster.pixels.size() * sizeof(Rgba)};
  switch (WebPDecode(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &config)) {
    case VP8_STATUS_OK:
      return absl::OkStatus();
    case VP8_STATUS_NOT_ENOUGH_DATA:
      return absl::InvalidArgumentError(kEndsEarly);
    case VP8_STATUS_UNSUPPORTED_FEATURE:
      return absl::InvalidArgumentError("it is not one still picture");
    default:
      return absl::InvalidArgumentError("its data cannot be decoded");
  }
}

absl::StatusOr<std::string> EncodeWebp(const Raster& raster, int quality) {
  if (raster.width > WEBP_MAX_DIMENSION || raster.height > WEBP_MAX_DIMENSION) {
    return absl::InvalidArgumentError("WebP holds at most 16,383 pixels along a side. Ask for PNG or JPEG.");
  }
  WebPConfig config;
  WebPPicture picture;
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
    return absl::InternalError("libwebp is of another version.");
  }
  constexpr int kQuickLosslessLevel = 2;
  config.quality = static_cast<float>(quality);
  if (quality >= 100) WebPConfigLosslessPreset(&config, kQuickLosslessLevel);
  config.exact = 1;  // Filtering reads the colour under clear pixels too.

  std::string bytes;
  picture.use_argb = config.lossless;
  picture.width = raster.width;
  picture.height = raster.height;
  picture.custom_ptr = &bytes;
  picture.writer = [](const uint8_t* data, size_t size, const WebPPicture* from) {
    static_cast<std::string*>(from->custom_ptr)->append(reinterpret_cast<const char*>(data), size);
    return 1;
  };
  const bool encoded = !raster.pixels.empty() &&
                       WebPPictureImportRGBA(&picture, raster.pixels.front().data(), 4 * raster.width) != 0 &&
                       WebPEncode(&config, &picture) != 0;
  const int code = picture.error_code;
  WebPPictureFree(&picture);
  if (encoded) return bytes;
  return absl::InternalError("An image could not be encoded as WebP: libwebp's error " + std::to_string(code) + ".");
}

}  // namespace vix

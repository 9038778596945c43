#include "worker/formats/image/decode_image.h"

#include <stb_image.h>

#include <cstring>
#include <limits>
#include <memory>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "worker/formats/image/decoders.h"
#include "worker/formats/limits.h"

namespace vix {
namespace {

absl::Status DecodeWithStb(std::string_view bytes, Raster& raster) {
  int width = 0, height = 0, channels = 0;
  const auto size = static_cast<int>(std::min<size_t>(bytes.size(), std::numeric_limits<int>::max()));
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), size, &width, &height, &channels, 4),
      stbi_image_free);
  if (pixels == nullptr) {
    const char* const reason = stbi_failure_reason();
    return absl::InvalidArgumentError(reason == nullptr ? "it cannot be decoded" : reason);
  }
  if (width != raster.width || height != raster.height) return absl::InvalidArgumentError(kTwoSizes);
  std::memcpy(raster.pixels.data(), pixels.get(), raster.pixels.size() * sizeof(Rgba));
  return absl::OkStatus();
}

// The fewest bytes that can hold the pixels. It stops a small file from claiming a gigabyte, and stb from making up
// the pixels that a cut file lacks.
int64_t LeastBytes(const ImageHeader& header, std::string_view bytes) {
  const int64_t pixels = header.width * header.height;
  const auto byte = [&](size_t at) { return at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : 0; };
  switch (header.type) {
    case ImageType::kPng:
      return pixels / 8 / 1032;  // Deflate's best ratio, at one bit a pixel.
    case ImageType::kJpeg:
      return pixels / 64 / 8 / 4;  // Huffman codes spend a bit on each block, and colour may be subsampled.
    case ImageType::kTga:
      return 18 + ((byte(2) & 8) != 0 ? pixels / 64 : pixels * ((byte(16) + 7) / 8));
    case ImageType::kBmp:
      return byte(14) >= 40 && byte(30) != 1 && byte(30) != 2 ? 54 + pixels * byte(28) / 8 : pixels / 128;
    case ImageType::kPsd:
      return pixels / 64;
    default:
      return 0;
  }
}

absl::Status Fill(ImageType type, std::string_view bytes, Raster& raster) {
  if (type == ImageType::kPng) return DecodePng(bytes, raster);
  if (type == ImageType::kJpeg) return DecodeJpeg(bytes, raster);
  if (type == ImageType::kWebp) return DecodeWebp(bytes, raster);
  return DecodeWithStb(bytes, raster);
}

}  // namespace

bool CanDecode(ImageType type) {
  using enum ImageType;
  return type == kPng || type == kJpeg || type == kWebp || type == kTga || type == kBmp || type == kGif || type == kPsd;
}

absl::StatusOr<Raster> DecodeImage(std::string_view bytes) {
  const ImageHeader header = ReadImageHeader(bytes);
  if (header.type == ImageType::kUnknown) return absl::UnimplementedError("is not an image of a type that Vix knows.");
  const std::string type(TypeName(header.type));
  if (!CanDecode(header.type)) {
    return absl::UnimplementedError("is a " + type + " image, which Vix does not decode. Save it as PNG.");
  }
  const auto damaged = [&](absl::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat("is a damaged ", type, " image: ", cause, "."));
  };
  if (header.width == 0 || header.height == 0) return damaged("its header gives no size");
  VIX_RETURN_IF_ERROR(CheckImageSize(header.width, header.height));
  if (std::ssize(bytes) < LeastBytes(header, bytes)) return damaged(kEndsEarly);

  Raster raster = Raster::Filled(static_cast<int>(header.width), static_cast<int>(header.height));
  if (const absl::Status status = Fill(header.type, bytes, raster); !status.ok()) return damaged(status.message());
  return raster;
}

}  // namespace vix

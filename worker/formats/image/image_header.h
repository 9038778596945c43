// What an image file is, told from its first bytes and without decoding it.
#pragma once

#include <cstdint>
#include <string_view>

namespace vix {

enum class ImageType : uint8_t {
  kUnknown,
  kPng,
  kJpeg,
  kWebp,
  kKtx2,
  kKtx,
  kDds,
  kBmp,
  kGif,
  kPsd,
  kTiff,
  kExr,
  kHdr,
  kAvif,
  kTga,
};

struct ImageHeader {
  ImageType type = ImageType::kUnknown;
  // As the file claims them. 0 if its header is cut short, and for TIFF, EXR, HDR and AVIF.
  int64_t width = 0, height = 0;
};

ImageHeader ReadImageHeader(std::string_view bytes);

// "image/png", or "application/octet-stream" for an unknown type.
std::string_view MimeType(ImageType type);

// "png", or "bin" for an unknown type.
std::string_view Extension(ImageType type);

// "PNG", for messages.
std::string_view TypeName(ImageType type);

}  // namespace vix

#include "worker/formats/image/image_header.h"

#include <array>
#include <cstdlib>

#include "worker/formats/binary.h"

namespace vix {
namespace {

using namespace std::string_view_literals;

struct Names {
  std::string_view name, mime_type, extension;
};

// In the order of ImageType.
constexpr auto kNames = std::to_array<Names>({
    {"unknown", "application/octet-stream", "bin"},
    {"PNG", "image/png", "png"},
    {"JPEG", "image/jpeg", "jpg"},
    {"WebP", "image/webp", "webp"},
    {"KTX2", "image/ktx2", "ktx2"},
    {"KTX", "image/ktx", "ktx"},
    {"DDS", "image/vnd-ms.dds", "dds"},
    {"BMP", "image/bmp", "bmp"},
    {"GIF", "image/gif", "gif"},
    {"PSD", "image/vnd.adobe.photoshop", "psd"},
    {"TIFF", "image/tiff", "tif"},
    {"OpenEXR", "image/x-exr", "exr"},
    {"Radiance HDR", "image/vnd.radiance", "hdr"},
    {"AVIF", "image/avif", "avif"},
    {"TGA", "image/x-tga", "tga"},
});
static_assert(kNames.size() == static_cast<size_t>(ImageType::kTga) + 1);

// A file's fields, which are 0 past its end.
struct Fields {
  std::string_view bytes;

  template <typename T>
  int64_t Little(size_t at) const {
    return at + sizeof(T) <= bytes.size() ? Load<T>(&bytes[at]) : 0;
  }
  template <typename T>
  int64_t Big(size_t at) const {
    return at + sizeof(T) <= bytes.size() ? Load<T>(&bytes[at], std::endian::big) : 0;
  }
  int64_t Byte(size_t at) const { return Little<uint8_t>(at); }
  bool Says(size_t at, std::string_view text) const { return at <= bytes.size() && bytes.substr(at).starts_with(text); }
};

// The size is in the first "start of frame" segment (ITU-T T.81, B.1.1).
ImageHeader JpegHeader(const Fields& file) {
  for (size_t at = 2; at < file.bytes.size();) {
    const int64_t marker = file.Byte(at + 1);
    if (file.Byte(at) != 0xFF || marker == 0xFF || marker <= 1 || (marker >= 0xD0 && marker <= 0xD8)) {
      ++at;  // Padding, or a marker with no segment.
    } else if ((marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
      return {ImageType::kJpeg, file.Big<uint16_t>(at + 7), file.Big<uint16_t>(at + 5)};
    } else {
      at += 2 + file.Big<uint16_t>(at + 2);
    }
  }
  return {ImageType::kJpeg};
}

ImageHeader WebpHeader(const Fields& file) {
  constexpr int64_t k14Bits = 0x3FFF;
  if (file.Says(12, "VP8 ")) {
    return {ImageType::kWebp, file.Little<uint16_t>(26) & k14Bits, file.Little<uint16_t>(28) & k14Bits};
  }
  if (file.Says(12, "VP8L") && file.bytes.size() >= 25) {
    const int64_t bits = file.Little<uint32_t>(21);
    return {ImageType::kWebp, (bits & k14Bits) + 1, (bits >> 14 & k14Bits) + 1};
  }
  if (file.Says(12, "VP8X") && file.bytes.size() >= 30) {
    return {ImageType::kWebp, (file.Little<uint32_t>(23) >> 8) + 1, (file.Little<uint32_t>(26) >> 8) + 1};
  }
  return {ImageType::kWebp};
}

ImageHeader BmpHeader(const Fields& file) {
  constexpr int kOs2HeaderSize = 12;
  if (file.Little<uint32_t>(14) == kOs2HeaderSize) {
    return {ImageType::kBmp, file.Little<uint16_t>(18), file.Little<uint16_t>(20)};
  }
  return {ImageType::kBmp, std::abs(file.Little<int32_t>(18)), std::abs(file.Little<int32_t>(22))};
}

// TGA has no signature, but few values of its first fields make sense.
bool LooksLikeTga(const Fields& file) {
  const int64_t palette = file.Byte(1), kind = file.Byte(2) & ~8, depth = file.Byte(16);
  return file.bytes.size() >= 18 && palette <= 1 && kind >= 1 && kind <= 3 && (kind != 1 || palette == 1) &&
         (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32) && file.Little<uint16_t>(12) > 0 &&
         file.Little<uint16_t>(14) > 0;
}

}  // namespace

ImageHeader ReadImageHeader(std::string_view bytes) {
  using enum ImageType;
  const Fields file{bytes};
  if (file.Says(0, "\x89PNG\r\n\x1A\n")) return {kPng, file.Big<uint32_t>(16), file.Big<uint32_t>(20)};
  if (file.Says(0, "\xFF\xD8\xFF")) return JpegHeader(file);
  if (file.Says(0, "RIFF") && file.Says(8, "WEBP")) return WebpHeader(file);
  if (file.Says(0, "\xABKTX 20\xBB")) return {kKtx2, file.Little<uint32_t>(20), file.Little<uint32_t>(24)};
  if (file.Says(0, "\xABKTX 11\xBB")) return {kKtx, file.Little<uint32_t>(36), file.Little<uint32_t>(40)};
  if (file.Says(0, "DDS |")) return {kDds, file.Little<uint32_t>(16), file.Little<uint32_t>(12)};
  if (file.Says(0, "BM") && file.Says(15, "\0\0\0"sv)) return BmpHeader(file);
  if (file.Says(0, "GIF87a") || file.Says(0, "GIF89a")) {
    return {kGif, file.Little<uint16_t>(6), file.Little<uint16_t>(8)};
  }
  if (file.Says(0, "8BPS")) return {kPsd, file.Big<uint32_t>(18), file.Big<uint32_t>(14)};
  if (file.Says(0, "II*\0"sv) || file.Says(0, "MM\0*"sv)) return {kTiff};
  if (file.Says(0, "v/1\x01")) return {kExr};
  if (file.Says(0, "#?RADIANCE") || file.Says(0, "#?RGBE")) return {kHdr};
  if (file.Says(4, "ftypavif")) return {kAvif};
  if (LooksLikeTga(file)) return {kTga, file.Little<uint16_t>(12), file.Little<uint16_t>(14)};
  return {};
}

std::string_view MimeType(ImageType type) { return kNames[static_cast<size_t>(type)].mime_type; }
std::string_view Extension(ImageType type) { return kNames[static_cast<size_t>(type)].extension; }
std::string_view TypeName(ImageType type) { return kNames[static_cast<size_t>(type)].name; }

}  // namespace vix

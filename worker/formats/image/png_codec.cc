// libpng reports a fault by longjmp. So a function that calls setjmp owns nothing: its caller does.
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "worker/formats/image/decoders.h"
#include "worker/formats/image/encode_image.h"

namespace vix {
namespace {

[[noreturn]] void KeepFault(png_structp png, const char* message) {
  *static_cast<std::string*>(png_get_error_ptr(png)) = message;
  png_longjmp(png, 1);
}

void IgnoreWarning(png_structp /*png*/, const char* /*message*/) {}

void TakeBytes(png_structp png, png_bytep to, size_t count) {
  auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > unread.size()) png_error(png, kEndsEarly);
  std::memcpy(to, unread.data(), count);
  unread.remove_prefix(count);
}

void AppendBytes(png_structp png, png_bytep from, size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(from), count);
}

void ReadRows(png_structp png, png_infop info, Raster& raster) {
  if (setjmp(png_jmpbuf(png)) != 0) return;
  png_read_info(png, info);
  if (png_get_image_width(png, info) != raster.width || png_get_image_height(png, info) != raster.height) {
    png_error(png, kTwoSizes);
  }
  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < raster.height; ++y) png_read_row(png, raster.At(0, y).data(), nullptr);
  }
}

struct Rows {
  int width, height, bits, colour_type;
  const uint8_t* first;
  size_t stride;
};

void WriteRows(png_structp png, png_infop info, const Rows& rows) {
  if (setjmp(png_jmpbuf(png)) != 0) return;
  png_set_IHDR(png, info, rows.width, rows.height, rows.bits, rows.colour_type, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // Once filtered, a texture has runs and few longer repeats, and searching for those is most of deflate's time.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
  png_set_compression_strategy(png, Z_RLE);
  png_write_info(png, info);
  png_set_swap(png);
  for (int y = 0; y < rows.height; ++y) png_write_row(png, rows.first + y * rows.stride);
  png_write_end(png, nullptr);
}

template <typename Pixel>
absl::StatusOr<std::string> Encode(int width, int height, const std::vector<Pixel>& pixels, int bits, int colour_type) {
  std::string bytes, fault;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &fault, KeepFault, IgnoreWarning);
  png_infop info = png_create_info_struct(png);
  if (info == nullptr) throw std::bad_alloc();
  png_set_write_fn(png, &bytes, AppendBytes, [](png_structp) {});
  WriteRows(png, info,
            {width, height, bits, colour_type, reinterpret_cast<const uint8_t*>(pixels.data()), width * sizeof(Pixel)});
  png_destroy_write_struct(&png, &info);
  if (!fault.empty()) return absl::InternalError("An image could not be encoded as PNG: " + fault + ".");
  return bytes;
}

template <int... kChannels>
absl::StatusOr<std::string> EncodeChannels(const Raster& raster, int colour_type) {
  std::vector<std::array<uint8_t, sizeof...(kChannels)>> kept(raster.pixels.size());
  for (size_t i = 0; i < kept.size(); ++i) kept[i] = {raster.pixels[i][kChannels]...};
  return Encode(raster.width, raster.height, kept, 8, colour_type);
}

}  // namespace

absl::Status DecodePng(std::string_view bytes, Raster& raster) {
  std::string fault;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &fault, KeepFault, IgnoreWarning);
  png_infop info = png_create_info_struct(png);
  if (info == nullptr) throw std::bad_alloc();
  png_set_read_fn(png, &bytes, TakeBytes);
  ReadRows(png, info, raster);
  png_destroy_read_struct(&png, &info, nullptr);
  return fault.empty() ? absl::OkStatus() : absl::InvalidArgumentError(fault);
}

absl::StatusOr<std::string> EncodePng(const Raster& raster) {
  const bool grey = std::ranges::all_of(raster.pixels, [](const Rgba& p) { return p[0] == p[1] && p[1] == p[2]; });
  const bool opaque = std::ranges::all_of(raster.pixels, [](const Rgba& p) { return p[3] == 0xFF; });
  if (grey && opaque) return EncodeChannels<0>(raster, PNG_COLOR_TYPE_GRAY);
  if (grey) return EncodeChannels<0, 3>(raster, PNG_COLOR_TYPE_GRAY_ALPHA);
  if (opaque) return EncodeChannels<0, 1, 2>(raster, PNG_COLOR_TYPE_RGB);
  return Encode(raster.width, raster.height, raster.pixels, 8, PNG_COLOR_TYPE_RGB_ALPHA);
}

absl::StatusOr<std::string> EncodePng(const Grey16Raster& raster) {
  return Encode(raster.width, raster.height, raster.pixels, 16, PNG_COLOR_TYPE_GRAY);
}

absl::StatusOr<std::string> EncodePng(const Picture& picture) {
  return Encode(picture.width, picture.height, picture.pixels, 8, PNG_COLOR_TYPE_RGB);
}

}  // namespace vix

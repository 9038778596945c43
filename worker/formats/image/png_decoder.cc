// libpng reports a fault by longjmp. So a function that calls setjmp owns nothing: its caller does.
#include <png.h>

#include <cstring>

#include "worker/formats/image/decoders.h"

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

}  // namespace vix

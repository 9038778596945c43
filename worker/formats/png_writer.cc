#include "worker/formats/png_writer.h"

#include <png.h>

namespace vix {

absl::StatusOr<std::string> WritePng(const Picture& picture) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0) {
    return absl::InternalError(std::string("The picture could not be encoded: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace vix

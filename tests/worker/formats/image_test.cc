#include "worker/formats/image/encode_image.h"

#include <gtest/gtest.h>
#include <png.h>

namespace vix {
namespace {

TEST(EncodePng, KeepsEveryPixelInItsPlace) {
  const Picture picture{.width = 1, .height = 2, .pixels = {{1, 2, 3}, {250, 128, 0}}};
  const std::string bytes = *EncodePng(picture);
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
  ASSERT_EQ(image.format, PNG_FORMAT_RGB);
  EXPECT_EQ(image.height, 2);
  decltype(picture.pixels) pixels(size_t{image.width} * image.height);
  ASSERT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  EXPECT_EQ(pixels, picture.pixels);
}

}  // namespace
}  // namespace vix

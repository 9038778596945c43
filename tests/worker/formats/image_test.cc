#include <gmock/gmock.h>
#include <png.h>

#include "kernel/base/random.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"

namespace vix {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Raster Noise(bool grey, bool opaque) {
  Random random(1);
  Raster raster = Raster::Filled(37, 21);
  for (Rgba& pixel : raster.pixels) {
    for (uint8_t& level : pixel) level = static_cast<uint8_t>(random.Below(256));
    if (grey) pixel[1] = pixel[2] = pixel[0];
    if (opaque) pixel[3] = 255;
  }
  return raster;
}

std::string RefusalOf(std::string_view bytes) { return std::string(DecodeImage(bytes).status().message()); }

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

TEST(Images, PngAndWebpLoseNothingAndPngUsesTheFewestChannels) {
  for (const bool grey : {false, true}) {
    for (const bool opaque : {false, true}) {
      const Raster raster = Noise(grey, opaque);
      const std::string png = *EncodePng(raster);
      EXPECT_EQ(png[25], (grey ? 0 : PNG_COLOR_MASK_COLOR) | (opaque ? 0 : PNG_COLOR_MASK_ALPHA));
      EXPECT_TRUE(*DecodeImage(png) == raster);
      EXPECT_TRUE(*DecodeImage(*EncodeWebp(raster, 100)) == raster);
    }
  }
}

TEST(Images, SixteenBitsAreStoredHighByteFirst) {
  const std::string png = *EncodePng(Grey16Raster{2, 1, {0x1010, 0xFE01}});
  EXPECT_EQ(png[24], 16);
  EXPECT_THAT(DecodeImage(png)->pixels, ElementsAre(Rgba{16, 16, 16, 255}, Rgba{253, 253, 253, 255}));
}

TEST(Images, LossyTypesComeBackNear) {
  const Raster raster = Raster::Filled(19, 33, {200, 100, 50, 255});
  for (const std::string& bytes : {*EncodeJpeg(raster), *EncodeWebp(raster)}) {
    const Raster decoded = *DecodeImage(bytes);
    ASSERT_EQ(std::pair(decoded.width, decoded.height), std::pair(19, 33));
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(decoded.At(18, 32)[i], raster.At(18, 32)[i], 3);
  }
}

TEST(Images, TgaIsToldWithoutASignatureAndTurnedUpright) {
  const std::string tga = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x18\0"s + "\1\2\3\4\5\6";
  EXPECT_EQ(Extension(ReadImageHeader(tga).type), "tga");
  EXPECT_THAT(DecodeImage(tga)->pixels, ElementsAre(Rgba{6, 5, 4, 255}, Rgba{3, 2, 1, 255}));
  EXPECT_THAT(RefusalOf(tga.substr(0, tga.size() - 1)), HasSubstr("truncated"));
}

TEST(Images, ACutOrOversizedFileIsRefused) {
  const Raster raster = Noise(false, true);
  for (const std::string& bytes : {*EncodePng(raster), *EncodeJpeg(raster), *EncodeWebp(raster)}) {
    for (size_t size = 0; size < bytes.size() - 30; size += 7)
      EXPECT_FALSE(DecodeImage(bytes.substr(0, size)).ok()) << size;
    EXPECT_THAT(RefusalOf(bytes.substr(0, bytes.size() * 3 / 4)), HasSubstr("truncated"));
  }
  std::string png = *EncodePng(raster);
  EXPECT_THAT(RefusalOf(png.replace(16, 8, "\0\0\x40\0\0\0\x40\0"s)), HasSubstr("truncated"));
  EXPECT_EQ(DecodeImage(png.replace(16, 8, 8, '\xFF')).status().code(), absl::StatusCode::kResourceExhausted);
  EXPECT_THAT(RefusalOf("DDS |"), HasSubstr("DDS image, which Vix does not decode"));
}

}  // namespace
}  // namespace vix

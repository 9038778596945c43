#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vix {

// A grid of pixels, row by row from the top.
template <typename Pixel>
struct RasterOf {
  int width = 0, height = 0;
  std::vector<Pixel> pixels;

  static RasterOf Filled(int width, int height, const Pixel& pixel = {}) {
    return {width, height, std::vector<Pixel>(static_cast<size_t>(width) * height, pixel)};
  }

  Pixel& At(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
  const Pixel& At(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }

  friend bool operator==(const RasterOf&, const RasterOf&) = default;
};

// As the file holds it: a map's use says whether that is sRGB or linear. Alpha is not multiplied in.
using Rgba = std::array<uint8_t, 4>;

using Raster = RasterOf<Rgba>;
using Grey16Raster = RasterOf<uint16_t>;

}  // namespace vix

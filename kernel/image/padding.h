// Filling the space between an atlas's islands, so that filtering and mip levels read the island's own colour.
//
//   const IslandPadding padding(covered);  // Once for an atlas.
//   padding.Fill(colour);                  // For each of its maps.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/image/raster.h"

namespace vix {

// Not zero at the texels that hold an island's own value. Mark those that a triangle touches at all, or at least one
// for each island: one whose triangles hold no texel's centre would otherwise show its neighbour.
using CoverageMask = RasterOf<uint8_t>;

// Gives every other texel the value of the nearest covered one, however far, so no background is left to bleed in.
// The distances are exact, and take linear time (Felzenszwalb and Huttenlocher 2012).
class IslandPadding {
 public:
  explicit IslandPadding(const CoverageMask& covered);

  // The raster has the mask's size. If nothing is covered, it stays as it is.
  template <typename Pixel>
  void Fill(RasterOf<Pixel>& raster) const {
    const auto fill = [&](int texel) {
      if (nearest_[texel] != texel) raster.pixels[texel] = raster.pixels[nearest_[texel]];
    };
    ParallelFor(nearest_.size(), fill, 1 << 16);
  }

 private:
  std::vector<int> nearest_;  // For each texel, or empty.
};

}  // namespace vix

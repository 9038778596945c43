#include "kernel/image/mip_map.h"

#include <algorithm>
#include <utility>

namespace vix {
namespace {

Raster Halved(const Raster& large) {
  Raster small = Raster::Filled((large.width + 1) / 2, (large.height + 1) / 2);
  for (int y = 0; y < small.height; ++y) {
    const Rgba *upper = &large.At(0, 2 * y), *lower = &large.At(0, std::min(2 * y + 1, large.height - 1));
    for (int x = 0; x < small.width; ++x) {
      const int left = 2 * x, right = std::min(left + 1, large.width - 1);
      for (int i = 0; i < 4; ++i) {
        small.At(x, y)[i] = (upper[left][i] + upper[right][i] + lower[left][i] + lower[right][i] + 2) / 4;
      }
    }
  }
  return small;
}

}  // namespace

MipMap::MipMap(Raster raster) {
  if (raster.pixels.empty()) return;
  levels_.push_back(std::move(raster));
  while (levels_.back().pixels.size() > 1) levels_.push_back(Halved(levels_.back()));
}

}  // namespace vix

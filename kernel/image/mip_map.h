#pragma once

#include <span>
#include <vector>

#include "kernel/image/raster.h"

namespace vix {

// An image, and copies of it that are each half as large as the one before, down to one pixel (Williams 1983). Bytes
// are averaged as they stand, which serves any kind of map well enough for a preview.
class MipMap {
 public:
  MipMap() = default;  // With no levels, for an image that is missing.
  explicit MipMap(Raster raster);

  std::span<const Raster> levels() const { return levels_; }

 private:
  std::vector<Raster> levels_;
};

}  // namespace vix

#pragma once

#include <array>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

// Signed distances to a surface, negative inside it. Sample (i, j, k) is at origin + spacing * (i, j, k).
struct DistanceGrid {
  Vec3 origin;
  double spacing = 0;
  std::array<int, 3> size{};
  std::vector<float> distances;  // With i running fastest, then j.
};

}  // namespace vix

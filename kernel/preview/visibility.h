#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

// The weights of a triangle's corners at a point of the picture, which are all positive inside it. Two triangles agree
// to the last bit on which side of a shared edge a point lies, so nothing shows through between them.
Vec3 CornerWeights(const std::array<Vec3, 3>& corners, Vec2 point);

// A regular grid of points over some rows of a picture.
struct SampleGrid {
  int columns = 0, rows = 0;
  double top = 0, spacing = 1;

  Vec2 Point(int column, int row) const { return {(column + 0.5) * spacing, top + (row + 0.5) * spacing}; }
};

// For each point of the grid, row by row, the nearest of the candidate triangles, or kNone. Of two that are equally
// near, the earlier candidate wins. `projected` comes from Camera::Project.
std::vector<int> NearestTriangles(std::span<const Vec3> projected, std::span<const std::array<int, 3>> triangles,
                                  std::span<const int> candidates, const SampleGrid& grid);

// The steps from 0 to count - 1 whose middles lie between `low` and `high`, as [begin, end).
std::array<int, 2> StepsBetween(double low, double high, int count);

}  // namespace vix

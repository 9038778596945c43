// Triangles that pass through one another.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "kernel/spatial/triangle_tree.h"

namespace vix {

// Whether the segment goes from one side of the triangle to the other, through its inside. To touch is not to pierce.
inline bool Pierces(const Vec3& from, const Vec3& to, const std::array<Vec3, 3>& triangle) {
  const auto& [a, b, c] = triangle;
  const Vec3 normal = Cross(b - a, c - a), way = to - from;
  const double before = Dot(from - a, normal), after = Dot(to - a, normal);
  // Within this share of the segment's length, the two lie in one plane but for rounding.
  constexpr double kLevel = 1e-6;
  if (before * after >= 0 ||
      std::min(Square(before), Square(after)) <= Square(kLevel) * SquaredLength(normal) * SquaredLength(way)) {
    return false;
  }
  const auto passes = [&](const Vec3& p, const Vec3& q) { return Dot(Cross(p - from, q - from), way) * after > 0; };
  return passes(a, b) && passes(b, c) && passes(c, a);
}

// Whether a side of the first triangle pierces the second. One that ends on a corner of it cannot.
bool SidesPierce(const std::array<Vec3, 3>& sides, const std::array<Vec3, 3>& triangle);

inline bool Intersect(const std::array<Vec3, 3>& a, const std::array<Vec3, 3>& b) {
  return SidesPierce(a, b) || SidesPierce(b, a);
}

// The pairs of faces, the lower first, that share no vertex and cross. They are in order.
std::vector<std::pair<int, int>> FindCrossings(const TriangleTree& tree);

}  // namespace vix

// Which triangle each texel of an image belongs to.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernel/bake/placed_surface.h"
#include "kernel/image/raster.h"

namespace vix::bake {

// In texels: the first one's centre is at (0.5, 0.5).
using FlatTriangle = std::array<Vec2, 3>;

struct TexelOwners {
  // The first triangle that holds the texel's centre, or else the nearest within the gutter, or else kNone.
  RasterOf<int> triangles;
  int64_t inside = 0;   // Texels whose centre a triangle holds.
  int64_t stacked = 0;  // Those of them that lie well inside two or more.
};

// The gutter is as wide as bilinear filtering reads past an island's edge. Triangles must have an area.
TexelOwners FindOwners(std::span<const FlatTriangle> triangles, int resolution);

// Some are negative for a point outside.
inline Weights WeightsAt(const FlatTriangle& triangle, Vec2 point) {
  const Vec2 ab = triangle[1] - triangle[0], ac = triangle[2] - triangle[0], offset = point - triangle[0];
  const double inverse = 1 / Cross(ab, ac), b = Cross(offset, ac) * inverse, c = Cross(ab, offset) * inverse;
  return {1 - b - c, b, c};
}

inline double Least(const Weights& weights) { return std::min({weights[0], weights[1], weights[2]}); }

Vec2 ClosestOnOutline(const FlatTriangle& triangle, Vec2 point);

}  // namespace vix::bake

// Plane geometry that the packer's stages share.
#pragma once

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/base/vec.h"

namespace vix::packer {

// Turns p as far as takes (1, 0) to `axis`, and scales it by the length of `axis`.
constexpr Vec2 Turn(Vec2 axis, Vec2 p) { return {axis.x * p.x - axis.y * p.y, axis.y * p.x + axis.x * p.y}; }
constexpr Vec2 QuarterTurn(Vec2 p) { return {-p.y, p.x}; }

// From the nearest point of the segment ab to p.
inline Vec2 FromSegment(Vec2 a, Vec2 b, Vec2 p) {
  const Vec2 edge = b - a, from_a = p - a;
  const double along = Dot(edge, from_a), whole = SquaredLength(edge);
  if (along <= 0) return from_a;
  if (along >= whole) return p - b;
  return from_a - (along / whole) * edge;
}

// An upright rectangle, empty until a point is added.
struct Bounds {
  Vec2 low{kInfinity, kInfinity};
  Vec2 high{-kInfinity, -kInfinity};

  void Add(Vec2 p, double radius = 0) {
    low = {std::min(low.x, p.x - radius), std::min(low.y, p.y - radius)};
    high = {std::max(high.x, p.x + radius), std::max(high.y, p.y + radius)};
  }
  Vec2 Size() const { return high - low; }
  double LongSide() const { return std::max(Size().x, Size().y); }
  bool Overlaps(const Bounds& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y && other.low.y < high.y;
  }
};

}  // namespace vix::packer

#pragma once

#include "kernel/base/vec.h"

namespace vix {

inline Vec3 ClosestOnSegment(const Vec3& p, const Vec3& a, const Vec3& b) {
  const double along = Dot(p - a, b - a), length2 = SquaredLength(b - a);
  return along <= 0 ? a : along >= length2 ? b : Lerp(a, b, along / length2);
}

// The triangle may have no area.
inline Vec3 ClosestOnTriangle(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr double kLeastSine = 1e-9;  // Below this, the normal is mostly rounding error.
  const Vec3 normal = Cross(b - a, c - a);
  const double normal2 = SquaredLength(normal);
  const bool no_area = normal2 <= Square(kLeastSine) * SquaredLength(b - a) * SquaredLength(c - a);

  Vec3 closest;
  double least = kInfinity;
  const auto try_edge = [&](const Vec3& from, const Vec3& to) {
    if (!no_area && Dot(Cross(to - from, p - from), normal) >= 0) return;
    const Vec3 point = ClosestOnSegment(p, from, to);
    if (const double distance2 = SquaredLength(p - point); distance2 < least) {
      least = distance2;
      closest = point;
    }
  };
  try_edge(a, b);
  try_edge(b, c);
  try_edge(c, a);
  return least < kInfinity ? closest : p - (Dot(p - a, normal) / normal2) * normal;
}

}  // namespace vix

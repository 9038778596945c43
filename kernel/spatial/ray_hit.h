// Where a ray meets a triangle (Möller and Trumbore 1997).
#pragma once

#include <optional>

#include "kernel/base/vec.h"

namespace vix {

struct RayHit {
  double along;  // In lengths of the ray's direction.
  double u, v;   // The weights of the second and third corners.
  bool behind;   // Whether the ray comes from behind the triangle.
};

inline std::optional<RayHit> HitOnTriangle(const Vec3& origin, const Vec3& direction, const Vec3& a, const Vec3& b,
                                           const Vec3& c) {
  constexpr double kOverlap = 1e-9;  // Keeps a ray from slipping between two faces.
  const Vec3 ab = b - a, ac = c - a, p = Cross(direction, ac), offset = origin - a;
  const double determinant = Dot(ab, p);
  if (determinant == 0) return std::nullopt;
  const double inverse = 1 / determinant, u = Dot(offset, p) * inverse;
  if (u < -kOverlap || u > 1 + kOverlap) return std::nullopt;
  const Vec3 q = Cross(offset, ab);
  const double v = Dot(direction, q) * inverse, along = Dot(ac, q) * inverse;
  if (!(v >= -kOverlap && u + v <= 1 + kOverlap && along >= 0)) return std::nullopt;
  return RayHit{along, u, v, determinant < 0};
}

}  // namespace vix

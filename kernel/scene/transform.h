#pragma once

#include <array>

#include "kernel/base/vec.h"

namespace vix {

struct TransformParts {
  Vec3 translation;
  std::array<double, 4> rotation{0, 0, 0, 1};  // A quaternion, as x, y, z, w.
  Vec3 scale{1, 1, 1};

  friend constexpr bool operator==(const TransformParts&, const TransformParts&) = default;
};

// An affine map, as the images of the three axes and of the origin.
struct Transform {
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  Vec3 origin;

  // Scales, then turns by the quaternion (x, y, z, w) of any length, then moves.
  static constexpr Transform FromParts(const Vec3& translation, const std::array<double, 4>& rotation,
                                       const Vec3& scale) {
    const Vec3 axis{rotation[0], rotation[1], rotation[2]};
    const double w = rotation[3], norm = SquaredLength(axis) + w * w;
    const auto turn = [&](const Vec3& v) {
      return norm > 0 ? v + (2 / norm) * Cross(axis, Cross(axis, v) + w * v) : v;
    };
    return {turn({scale.x, 0, 0}), turn({0, scale.y, 0}), turn({0, 0, scale.z}), translation};
  }

  constexpr Vec3 Direction(const Vec3& v) const { return v.x * x + v.y * y + v.z * z; }
  constexpr Vec3 Point(const Vec3& p) const { return Direction(p) + origin; }
  constexpr bool Mirrors() const { return Dot(Cross(x, y), z) < 0; }

  friend constexpr bool operator==(const Transform&, const Transform&) = default;
};

// Applies b, then a.
constexpr Transform operator*(const Transform& a, const Transform& b) {
  return {a.Direction(b.x), a.Direction(b.y), a.Direction(b.z), a.Point(b.origin)};
}

}  // namespace vix

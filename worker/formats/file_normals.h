// Normals as OBJ and PLY files hold them: of any length, and zero or NaN where the exporter had none.
#pragma once

#include <array>
#include <span>

#include "kernel/base/vec.h"

namespace vix {

using StoredNormal = std::array<float, 3>;

// For a vertex that no face with an area touches.
inline constexpr StoredNormal kAnyNormal = {0, 0, 1};

// Of unit length, or zero if it has no direction. One that is as near as four decimals come keeps its digits.
inline StoredNormal UnitOrZero(Vec3 normal) {
  constexpr double kNearEnough = 2e-4;
  const double length = Length(normal);
  if (!(length > 0 && length < kInfinity)) return {};
  if (std::abs(length - 1) > kNearEnough) normal = normal / length;
  return {static_cast<float>(normal.x), static_cast<float>(normal.y), static_cast<float>(normal.z)};
}

inline StoredNormal UnitOrAny(const Vec3& direction) {
  const StoredNormal normal = UnitOrZero(Normalized(direction));
  return normal == StoredNormal{} ? kAnyNormal : normal;
}

inline Vec3 PolygonAreaVector(std::span<const int> polygon, std::span<const Vec3> positions) {
  Vec3 sum;
  for (size_t i = 2; i < polygon.size(); ++i) {
    sum += AreaVector(positions[polygon[0]], positions[polygon[i - 1]], positions[polygon[i]]);
  }
  return sum;
}

}  // namespace vix

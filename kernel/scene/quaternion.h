#pragma once

#include <array>

#include "kernel/base/vec.h"

namespace vix {

using Quaternion = std::array<double, 4>;  // As x, y, z, w.

// Applies b, then a.
Quaternion Product(const Quaternion& a, const Quaternion& b);
inline Quaternion Inverse(const Quaternion& q) { return {-q[0], -q[1], -q[2], q[3]}; }
Quaternion TurnAbout(int axis, double radians);
Quaternion TurnAbout(const Vec3& unit_axis, double radians);

// The least turn from one direction to another. They may have any length.
Quaternion TurnBetween(const Vec3& from, const Vec3& to);

Vec3 Turned(const Quaternion& unit_turn, const Vec3& v);

// Of the rotation that takes the axes to these, which are of unit length and at right angles.
Quaternion TurnTo(const Vec3& x, const Vec3& y, const Vec3& z);

}  // namespace vix

#pragma once

#include <array>

#include "kernel/base/vec.h"

namespace vix {

using Quaternion = std::array<double, 4>;  // As x, y, z, w.

// Applies b, then a.
Quaternion Product(const Quaternion& a, const Quaternion& b);
inline Quaternion Inverse(const Quaternion& q) { return {-q[0], -q[1], -q[2], q[3]}; }
Quaternion TurnAbout(int axis, double radians);

// Of the rotation that takes the axes to these, which are of unit length and at right angles.
Quaternion TurnTo(const Vec3& x, const Vec3& y, const Vec3& z);

}  // namespace vix

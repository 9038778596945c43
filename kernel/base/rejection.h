#pragma once

#include "kernel/base/vec.h"

namespace vix {

// What is left of `v` at right angles to the axis.
constexpr Vec3 Rejected(const Vec3& v, const Vec3& unit_axis) { return v - Dot(v, unit_axis) * unit_axis; }

}  // namespace vix

// Digits past these are noise to a reader.
#pragma once

#include <array>
#include <cmath>
#include <cstdlib>

#include "absl/strings/str_format.h"
#include "kernel/base/vec.h"

namespace vix {

// For a share, an angle or a ratio.
inline double Rounded(double value) { return std::round(value * 1e4) / 1e4; }

// For a length or a coordinate, which may be of any scale.
inline double Significant(double value) { return 0 + std::strtod(absl::StrFormat("%.6g", value).c_str(), nullptr); }

inline std::array<double, 3> Significant(const Vec3& v) {
  return {Significant(v.x), Significant(v.y), Significant(v.z)};
}

}  // namespace vix

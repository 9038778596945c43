#pragma once

#include <algorithm>

namespace vix {

// 0 up to a share of 0, 1 from a share of 1 on, and level at both.
constexpr double Ease(double share) {
  const double t = std::clamp(share, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

// The same from `from` to `to`, either of which may be the lower.
constexpr double Ease(double from, double to, double at) {
  return from == to ? static_cast<double>(at > to) : Ease((at - from) / (to - from));
}

}  // namespace vix

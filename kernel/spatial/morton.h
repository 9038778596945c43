#pragma once

#include <algorithm>
#include <cstdint>

#include "kernel/base/vec.h"

namespace vix {

inline constexpr int kMortonBits = 42;

// A point's place on the Z-order curve through the unit cube.
inline uint64_t MortonCode(const Vec3& p) {
  const auto spread = [](double coordinate) {
    constexpr double kCells = 1 << (kMortonBits / 3);
    auto bits = static_cast<uint64_t>(std::clamp(coordinate * kCells, 0.0, kCells - 1));
    bits = (bits | bits << 16) & 0x1f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
  };
  return spread(p.x) | spread(p.y) << 1 | spread(p.z) << 2;
}

}  // namespace vix

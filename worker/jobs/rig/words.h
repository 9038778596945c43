// How a sidecar spells the kernel's values.
#pragma once

#include <array>
#include <string_view>

#include "kernel/rig/sidecar.h"

namespace vix::rig {

inline constexpr int kSidecarVersion = 1;

// Each in the order of its enum.
inline constexpr std::array<std::string_view, 9> kEvidenceWords = {"unknown", "user",  "vrm",    "name", "bones",
                                                                   "flags",   "shape", "colour", "grown"};
inline constexpr std::array<std::string_view, 8> kSurfaceWords = {"body",  "face",      "eye",     "hair",
                                                                  "cloth", "accessory", "outline", "unknown"};
inline constexpr std::array<std::string_view, 4> kChainWords = {"hair", "skirt", "tail", "other"};
inline constexpr std::array<std::string_view, 2> kSideWords = {"left", "right"};
inline constexpr std::array<std::string_view, 6> kAxisWords = {"+x", "-x", "+y", "-y", "+z", "-z"};

inline std::string_view WordFor(Evidence by) { return kEvidenceWords[static_cast<int>(by)]; }
inline std::string_view WordFor(SurfaceClass kind) { return kSurfaceWords[static_cast<int>(kind)]; }
inline std::string_view WordFor(ChainClass kind) { return kChainWords[static_cast<int>(kind)]; }
inline std::string_view WordFor(Side side) { return kSideWords[static_cast<int>(side)]; }

inline std::string_view WordForAxis(const Vec3& axis) {
  const int along = axis.x != 0 ? 0 : axis.y != 0 ? 1 : 2;
  return kAxisWords[2 * along + (axis[along] < 0 ? 1 : 0)];
}

inline Vec3 AxisOfWord(int word) {
  Vec3 axis;
  axis[word / 2] = word % 2 == 0 ? 1 : -1;
  return axis;
}

}  // namespace vix::rig

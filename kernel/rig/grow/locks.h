// Hair and skirts cut into locks: the strands and sectors that could each have a chain.
#pragma once

#include <span>
#include <vector>

#include "kernel/rig/grow/fabric.h"
#include "kernel/rig/grow/landmarks.h"

namespace vix::rig::grow {

// The share of a piece, from its root, that stays on the body's bones.
inline constexpr double kFixedShare = 0.22;

struct LockPoint {
  int point = kNone;
  double share = 1;  // What the neighbouring sector leaves, and less near the root.
  double along = 0;  // From 0 where the lock comes free to 1 at its end.
};

struct Lock {
  static constexpr int kSteps = 12;  // So that 1, 2, 3 or 4 bones have their joints on the curve's points.

  std::vector<LockPoint> points;
  std::array<Vec3, kSteps + 1> curve;  // The centroids of slices at even distances from the root.
  double length = 0;
};

// `pinned` are the points that other faces share, which must stay where the body puts them.
// Leaves out what is short or lies on the skull.
std::vector<Lock> CutHair(const Fabric& fabric, const Landmarks& marks, std::span<const int> faces,
                          const std::vector<bool>& pinned);

// All layers share the sectors, and distance is depth below the waist, so that a lining moves with its cloth.
std::vector<Lock> CutSkirt(const Fabric& fabric, const Landmarks& marks, std::span<const int> faces,
                           const std::vector<bool>& pinned, int sectors);

}  // namespace vix::rig::grow

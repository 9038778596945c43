// The mannequin's bones as nodes and a skin.
#pragma once

#include <array>

#include "kernel/sample/mannequin.h"
#include "kernel/sample/mannequin/cage.h"

namespace vix::mannequin {

// Gives an empty mannequin its bones, roles and one skin, whose joints are numbered as the nodes are. `joints` holds
// the middle and the left side. Returns each bone's node, or kNone.
std::array<int, kBoneCount> AddSkeleton(const std::array<Vec3, kBoneCount>& joints, bool tail, Mannequin& mannequin);

}  // namespace vix::mannequin

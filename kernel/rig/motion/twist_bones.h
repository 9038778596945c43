// Gives a forearm twist bones, and deals its weights out to them.
#pragma once

#include <string_view>
#include <vector>

#include "kernel/rig/character.h"

namespace vix::rig {

inline constexpr std::string_view kTwistPrefix = "vix_twist_";

// Appends children of `forearm` at even steps to the wrist, which is given in its space, and returns them. Their y runs
// along the forearm. Adds none if no skin has weights on it. `skeleton` need not know of nodes that were appended.
std::vector<int> AddTwistBones(Scene& scene, const Skeleton& skeleton, int forearm, const Vec3& wrist, Side side);

}  // namespace vix::rig

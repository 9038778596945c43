// Which joints belong together, in a file that holds more than one skeleton.
#pragma once

#include <vector>

#include "kernel/rig/character.h"

namespace vix::rig {

inline constexpr int kFewestJointsOfBody = 12;

// For each node, a node that stands for its skeleton, or kNone. Joints are of one skeleton if a skin or the hierarchy
// joins them. Below a joint, so is what is no joint.
std::vector<int> SkeletonNumbers(const Scene& scene, const Skeleton& skeleton);

// For each node, whether its skeleton could be a body's, and the roles are on another.
std::vector<bool> OfOtherBodies(const Scene& scene, const Skeleton& skeleton, const RoleMap& roles);

}  // namespace vix::rig

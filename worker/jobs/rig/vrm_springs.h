// Spring bones as VRM files hold them: VRMC_springBone 1.0, and VRM 0.x's secondaryAnimation.
#pragma once

#include <vector>

#include "kernel/rig/grow/springs.h"
#include "kernel/scene/scene.h"

namespace vix {

// The chains that the file lists, each from its root outward, each node a child of the one before. No node is in two.
// What is malformed is passed over.
std::vector<std::vector<int>> ReadSprings(const Scene& scene);

// Adds to the springs that the scene has. A VRM 0.x avatar gets them in its own terms, because a runtime that finds
// VRMC_springBone would drop its older springs.
void WriteSprings(const rig::SpringRig& rig, Scene& scene);

}  // namespace vix

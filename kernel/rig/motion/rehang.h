// Gives a bone another parent, without changing how the model looks or moves.
#pragma once

#include "absl/status/status.h"
#include "kernel/scene/scene.h"

namespace vix::rig {

// The node keeps its world transform, at rest and at the times of SampleTimes(): a clip that moves its old or its new
// parent against the other gets new keys for it. Fails, and changes nothing, if the parent is below the node, if a
// translation, rotation and scale can't hold the result, or if the clips are too long.
absl::Status Rehang(Scene& scene, int node, int parent);

}  // namespace vix::rig

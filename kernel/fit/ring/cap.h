#pragma once

#include <vector>

#include "kernel/scene/scene.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::fit::ring {

// The faces of SoupOf(ring) that are kept, with a fan over each opening that the others leave. An opening stays if its
// fan would come within `touching` of the hand, or if its rim is no loop, as on a model that was open to begin with.
Mesh CutAndCap(const Mesh& ring, const std::vector<bool>& kept, const TriangleTree& hand, double touching);

}  // namespace vix::fit::ring

// A ring against a hand over whole triangles. It knows nothing of the sections that placed the ring.
#pragma once

#include <vector>

#include "kernel/spatial/triangle_tree.h"

namespace vix::fit::ring {

// For each face of the ring, its distance from the hand, or `reach` if that is less. It is 0 for a face that crosses
// the hand's surface, or lies behind the part of it that is nearest.
std::vector<double> Clearances(const TriangleMesh& ring, const TriangleTree& hand, double reach);

}  // namespace vix::fit::ring

#pragma once

#include <vector>

#include "kernel/mesh/isosurface.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

inline constexpr double kExactDistance = 1.25;  // In spacings.

// The unsigned distance from each point of the lattice to the surface, in spacings, and at most `limit`. It is exact
// up to kExactDistance. Farther points borrow a closest point from their neighbours (Danielsson 1980), which can
// only overstate their distance, and by a fraction of a spacing.
std::vector<float> SampleDistances(const TriangleTree& surface, const Lattice& lattice, float limit);

}  // namespace vix

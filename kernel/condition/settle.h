// Finishing a closed surface that was extracted from a lattice.
#pragma once

#include "kernel/condition/wrap.h"
#include "kernel/mesh/mesh.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

// Evens out the triangles and smooths away the lattice's steps. Then moves the surface onto the source, or to its
// growth above it, wherever that is within a fraction of `spacing`. What was filled in is only smoothed.
TriangleMesh Settle(Wrapping wrapping, const TriangleTree& source, double spacing);

// Gives each face the region of the source nearest to it. Islands under `least_area` join what surrounds them, and
// the borders between regions are straightened.
void TransferRegions(TriangleMesh& mesh, const TriangleTree& source, double least_area);

}  // namespace vix

#pragma once

#include "kernel/mesh/mesh.h"

namespace vix {

// Merges the vertices in each cube of side `cell` into their mean (Rossignac and Borrel 1993). This is many times
// faster than Reduce, but gives a soup, in which a wire thinner than a cell is a chain of faces with no area.
TriangleMesh Coarsen(const TriangleMesh& mesh, double cell);

}  // namespace vix

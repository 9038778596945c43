#pragma once

#include <span>

#include "kernel/mesh/mesh.h"

namespace vix {

// Closes the cracks between patches that were tessellated apart: joins border vertices within `tolerance` of each
// other, and splits a border edge at each border vertex that lies on it (a T-junction). `border` lists the half-edges
// that are alone on their edge. Returns the number of joins and splits.
int StitchCracks(TriangleMesh& mesh, std::span<const int> border, double tolerance);

}  // namespace vix

#pragma once

#include "kernel/mesh/mesh.h"

namespace vix {

// Removes the faces of an oriented manifold whose corners lie in a line, to within `tolerance`. Each is swapped,
// with the face across its long edge, for the two halves of that face, so no vertex moves and no crack opens.
// Returns how many went.
int RemoveFlatFaces(TriangleMesh& mesh, double tolerance);

}  // namespace vix

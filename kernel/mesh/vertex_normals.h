#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

// Of unit length. Each face counts by its angle there, so their sign tells inside from outside (Baerentzen and Aanaes
// 2005).
std::vector<Vec3> VertexNormals(const TriangleMesh& mesh);

}  // namespace vix

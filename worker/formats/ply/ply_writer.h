#pragma once

#include <string>

#include "kernel/mesh/mesh.h"

namespace vix {

// Binary PLY with float positions, as scanners and generators write it.
std::string WritePly(const TriangleMesh& mesh);

}  // namespace vix

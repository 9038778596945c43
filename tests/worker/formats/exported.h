#pragma once

#include <string>

#include "kernel/mesh/mesh.h"

namespace vix {

// The mesh as assimp writes it in the format of that id, such as "stlb" or "collada": a file that Vix had no hand in.
std::string ExportedByAssimp(const TriangleMesh& mesh, const char* format);

}  // namespace vix

#pragma once

#include <vector>

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/gltf_source.h"

namespace vix {

// One for each of the file's, even if it is empty. Primitives of a mesh that name the same accessors share a vertex
// set. Throws JsonFault.
std::vector<Mesh> ReadGltfMeshes(GltfSource& source);

}  // namespace vix

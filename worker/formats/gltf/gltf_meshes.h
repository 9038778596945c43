#pragma once

#include <cstdint>
#include <vector>

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/gltf_buffers.h"
#include "worker/formats/json_field.h"

namespace vix {

struct GltfMeshes {
  std::vector<Mesh> meshes;  // One for each of the file's, even if it has no faces.
  int64_t triangles = 0;
  int64_t points = 0;  // Of the primitives that are left out, as lines are.
  bool has_lines = false;
};

// Primitives of a mesh that name the same accessors share a vertex set. Throws JsonFault.
GltfMeshes ReadGltfMeshes(const JsonField& root, GltfBuffers& buffers);

}  // namespace vix

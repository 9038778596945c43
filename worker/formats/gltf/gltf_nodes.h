#pragma once

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/gltf_buffers.h"
#include "worker/formats/json_field.h"

namespace vix {

// Gives a scene that has the file's meshes its nodes, roots and skins. Nodes keep their indices; each instance of
// EXT_mesh_gpu_instancing becomes one more after them. Throws JsonFault.
void ReadGltfNodes(const JsonField& root, GltfBuffers& buffers, Scene& scene);

}  // namespace vix

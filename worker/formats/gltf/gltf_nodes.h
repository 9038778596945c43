#pragma once

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/gltf_source.h"

namespace vix {

// Gives a scene that has the file's meshes its nodes, roots and skins. Nodes keep their indices. Throws JsonFault.
void ReadGltfNodes(GltfSource& source, Scene& scene);

// Makes each instance of EXT_mesh_gpu_instancing a child of its node, after all the file's own. Throws JsonFault.
void ExpandGpuInstances(GltfSource& source, Scene& scene);

}  // namespace vix

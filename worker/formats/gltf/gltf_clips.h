#pragma once

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/gltf_source.h"

namespace vix {

// Gives a scene that has the file's meshes and nodes its clips. Throws JsonFault.
void ReadGltfClips(GltfSource& source, Scene& scene);

}  // namespace vix

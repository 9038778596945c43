#pragma once

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/gltf_source.h"
#include "worker/formats/model_files.h"

namespace vix {

// Gives the scene its materials, textures, samplers and images. An image that cannot be found is a warning. Throws
// JsonFault.
void ReadGltfMaterials(const ModelFiles& files, GltfSource& source, Scene& scene);

}  // namespace vix

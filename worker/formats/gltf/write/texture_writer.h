#pragma once

#include "worker/formats/gltf/write/document.h"

namespace vix::gltf {

// Writes the images, the samplers and the textures, each at its index in the scene.
void WriteTextures(const Scene& scene, Document& document);

}  // namespace vix::gltf

#pragma once

#include <vector>

#include "worker/formats/gltf/write/document.h"

namespace vix::gltf {

// Gives the number of sets of texture coordinates that each material needs.
std::vector<int> WriteMaterials(const Scene& scene, Document& document);

}  // namespace vix::gltf

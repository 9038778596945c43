#pragma once

#include <span>

#include "worker/formats/gltf/write/document.h"
#include "worker/formats/gltf/write/hierarchy.h"

namespace vix::gltf {

// Writes the nodes, the skins and the scenes. `mesh_numbers` is from WriteMeshes.
void WriteNodes(const Scene& scene, const Hierarchy& hierarchy, std::span<const int> mesh_numbers, Document& document);

}  // namespace vix::gltf

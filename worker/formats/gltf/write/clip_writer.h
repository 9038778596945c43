#pragma once

#include "worker/formats/gltf/write/document.h"
#include "worker/formats/gltf/write/hierarchy.h"

namespace vix::gltf {

// The nodes must have been written.
void WriteClips(const Scene& scene, const Hierarchy& hierarchy, Document& document);

}  // namespace vix::gltf

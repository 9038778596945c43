#pragma once

#include <span>
#include <vector>

#include "worker/formats/gltf/write/document.h"

namespace vix::gltf {

struct MeshPlans {
  std::span<const Vec3> origins;         // For each mesh.
  std::span<const int> spare_joints;     // For each mesh.
  std::span<const int> coordinate_sets;  // For each material, how many it reads.
};

// Gives each mesh's index in the file, or kNone for one that has nothing to draw.
std::vector<int> WriteMeshes(const Scene& scene, const MeshPlans& plans, Document& document);

}  // namespace vix::gltf

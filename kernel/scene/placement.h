#pragma once

#include <span>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

// A node's mesh where a viewer shows it at rest. For a skinned mesh that is the joints' default pose times the inverse
// bind matrices, which may be far from where the node's own transform would put it. Morph targets count at the
// node's weights, or else the mesh's.
struct Placement {
  std::vector<Vec3> positions;    // Every vertex set of the mesh in turn, in world space.
  std::vector<int> first_vertex;  // Where each vertex set starts.
  bool mirrored = false;          // If so, faces must be reversed to keep their front.
};

// `world` is WorldTransforms(scene). A mesh that nothing moves keeps every bit of its positions, signs of zero too.
Placement Place(const Scene& scene, std::span<const Transform> world, int node);

}  // namespace vix

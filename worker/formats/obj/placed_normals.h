#pragma once

#include <span>
#include <vector>

#include "kernel/scene/scene.h"
#include "worker/formats/file_normals.h"

namespace vix {

// Takes the normals of a node's mesh to where Place takes its vertices: through its morph targets and its skin, and by
// the inverse transpose, so that they stay at right angles to a stretched or mirrored surface.
class NormalPlacer {
 public:
  // `world` is WorldTransforms(scene).
  NormalPlacer(const Scene& scene, std::span<const Transform> world, int node);

  // `corners` gives the vertex of each normal, or is empty if there is one for each vertex.
  std::vector<StoredNormal> Place(const VertexSet& set, const Attribute& normals, std::span<const int> corners) const;

 private:
  Transform TransformAt(const Influences& influences, size_t vertex) const;

  Transform transform_;
  std::vector<Transform> joints_;
  std::span<const double> morph_weights_;
};

}  // namespace vix

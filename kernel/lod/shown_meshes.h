#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/lod/surface.h"
#include "kernel/scene/scene.h"

namespace vix::lod {

struct ShownMesh {
  int mesh = kNone;
  std::vector<int> nodes;
  // The vertices where its first instance meets that of another mesh, as a head meets a body. Meshes change their
  // detail one by one, so a border that they share must stay as it is.
  VertexFlags joined;
};

// The meshes with faces that the scene shows, in rising order. Fails unless they are triangles with finite corners
// and no corner attributes.
absl::StatusOr<std::vector<ShownMesh>> FindShownMeshes(const Scene& scene);

}  // namespace vix::lod

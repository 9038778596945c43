// A hierarchy of clusters for each mesh, as in Nanite (Karis, Stubbe and Wihlidal 2021). See docs/lod.md.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/scene/scene.h"

namespace vix {

struct MeshletSummary {
  int mesh = kNone;
  int meshlets = 0;  // At all levels.
  int levels = 0;
  int leaves = 0, triangles = 0;      // Of the full mesh.
  int roots = 0, root_triangles = 0;  // Of the coarsest cut.
  double error = 0;                   // Of the coarsest cut, in the mesh's units.
  int added_vertices = 0;
};

struct MeshletReport {
  std::vector<MeshletSummary> meshes;  // One for each mesh that is shown.
};

// Sets the meshlets of each mesh that is shown, in place of any that it had. The meshes must have been through
// UnfoldCorners. Where coarse clusters need the corner of an island in a new place, a vertex is appended to its vertex
// set. No face uses it, and it must be kept.
absl::StatusOr<MeshletReport> AddMeshlets(Scene& scene, Progress& progress);

}  // namespace vix

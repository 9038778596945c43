// Chains of simpler meshes that stand in for a scene's own at a distance. See docs/lod.md.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/scene/scene.h"

namespace vix {

inline constexpr int kMostLodLevels = 16;

struct LodOptions {
  int levels = 3;      // Below the full mesh.
  double ratio = 0.5;  // Of each level's triangles to those of the one before.
};

struct LodLevel {
  int mesh = kNone;  // In the scene. A level that could lose no triangle shares the mesh of the one before.
  int target = 0;    // The triangles asked for, but no fewer than the 4 that a solid needs.
  int triangles = 0;
  double error = 0;  // The measured distance from the full mesh, both ways, in the mesh's units. It never falls.

  bool Reached() const { return triangles <= target; }
};

struct LodChain {
  int mesh = kNone;  // The full one.
  int triangles = 0;
  double diagonal = 0;  // Of its bounds, in its own units.
  std::vector<LodLevel> levels;
};

struct LodReport {
  std::vector<LodChain> chains;  // One for each mesh that is shown.
};

// Appends `levels` simpler meshes for each mesh that is shown, and gives each of its instances a node for each, which
// clips drive as they do the instance. A level replaces a whole node, so an instance with children first hands its
// mesh to a new child. The meshes must have been through UnfoldCorners. Fails if a shown node has levels already.
absl::StatusOr<LodReport> AddLods(Scene& scene, const LodOptions& options, Progress& progress);

}  // namespace vix

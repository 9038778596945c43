// Turns any triangle soup into a surface that can be remeshed.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/mesh/mesh.h"
#include "kernel/mesh/weld.h"

namespace vix {

struct ConditionOptions {
  int quads = 5000;  // The count that the surface is meant for. A quad's size decides what is too small to keep.
  // 0 mends only what is wrong. Each step up to kMaxSimplification gives up more of the detail that costs quads
  // (handles, slits, gaps between parts), for when the count does not stretch to it.
  int simplification = 0;
  // The mesh that each region belongs to; empty when there is one. No part is removed whole.
  std::vector<int> part_of_region;
};

inline constexpr int kMaxSimplification = 3;

// What conditioning changed.
struct ConditionReport {
  int welded_vertices = 0;
  int degenerate_faces = 0;
  int duplicate_faces = 0;
  int specks = 0;
  int flipped_faces = 0;
  int closed_holes = 0;
  int nonmanifold_repairs = 0;
  int stitched_cracks = 0;
  int hidden_pieces = 0;   // Removed because they cannot be seen from outside, or lie flat on others.
  int rebuilt_pieces = 0;  // Replaced by the surface of the volume that they fill.
  int closed_handles = 0;  // How many fewer those have now.
  int reduced_faces = 0;   // Removed because the source is far finer than its quads.
};

struct ConditionedSurface {
  // An oriented manifold, perhaps with borders and of several pieces, with no unused vertex. It faces outward.
  TriangleMesh mesh;
  // For each face, whether it was rebuilt from a volume, so that its edges say nothing about creases.
  // Empty when none was.
  std::vector<bool> rebuilt;
  ConditionReport report;
};

// Fails when no surface is left.
absl::StatusOr<ConditionedSurface> Condition(const TriangleMesh& soup, const ConditionOptions& options,
                                             Progress& progress);
// For a soup that is welded already.
absl::StatusOr<ConditionedSurface> Condition(Welded welded, const ConditionOptions& options, Progress& progress);

}  // namespace vix

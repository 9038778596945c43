// Quads for a clean surface of any number of pieces.
#pragma once

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/condition/condition.h"
#include "kernel/remesh/drawing.h"
#include "kernel/remesh/fallback.h"
#include "kernel/remesh/guides.h"

namespace vix {

struct RemeshOptions {
  int quads = 5000;
  double adaptivity = 0.5;
  double feature_angle = 35;
  double least_crease_span = 0;                     // In quads.
  double far = kInfinity;                           // A distance from the surface that a user would notice.
  std::function<Vec3(const Vec3&)> nearest_source;  // For rebuilt pieces; may be absent.
  std::vector<Segment> lost;  // From each visible point of the source that the surface misses, to the surface.
  std::vector<Segment> seams;
  std::vector<GuideSample> guides;
  std::function<double(const Vec3&)> density;  // Relative; may be absent. Called from many threads.
  int mirror_axis = kNone;                     // The surface is the half where this coordinate is not negative.
  bool preview = false;
  bool draw_stages = false;
};

struct Remeshed {
  QuadMesh mesh;                     // An oriented manifold with the surface's topology, whatever else went wrong.
  std::vector<int> unsound_regions;  // Of each quad that is folded or nearly so.
  std::vector<Fallback> fallbacks;
  std::vector<Drawing> stages;
};

// The count is met as nearly as the surface's topology and curves allow. Fails only when cancelled.
absl::StatusOr<Remeshed> Remesh(const ConditionedSurface& surface, const RemeshOptions& options, Progress& progress);

}  // namespace vix

// A signed distance field of any triangle soup.
//
// The solid is where the generalised winding number (Jacobson et al. 2013) passes one half, of either sign. So pieces
// that overlap form their union, an inside-out mesh is still a solid, a hole is spanned by a smooth cap, and a flat
// sheet has no inside. Distances are to that solid's boundary and to the sheets outside it: faces buried in the solid
// don't count, and caps do.
#pragma once

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/mesh/mesh.h"
#include "kernel/scene/distance_grid.h"

namespace vix {

// The samples beyond the soup's box on every side.
inline constexpr int kFieldMargin = 2;

// `resolution` is the number of samples along the longest side, margins included, and at least 8. A distance is exact
// where the nearest face is on the boundary. To a cap, or past a buried face, it is to the nearest of the boundary's
// points found about one spacing apart, and may be a fraction of a spacing too long. Fails if the soup has no area.
absl::StatusOr<DistanceGrid> SignedDistance(const TriangleMesh& soup, int resolution, Progress& progress);

}  // namespace vix

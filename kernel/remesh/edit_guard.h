// The checks that keep a triangle mesh sound while it is edited, and the flips that improve it.
#pragma once

#include "kernel/measure/surface_distance.h"
#include "kernel/mesh/half_edge_mesh.h"

namespace vix::thinning {

// Of TriangleQuality. An edit may leave a triangle below its least quality only if one was worse before.
inline constexpr double kFairQuality = 0.3, kPoorQuality = 0.03;

// Merges From(h) into To(h) and moves that to `position`, unless the topology would change, or a face would be worse
// than `least_quality`, turn far, or fold back on its neighbour. Given a source, no more faces may face away from it,
// or cut through those near them. The tip of a tiny pimple always goes.
bool TryCollapse(HalfEdgeMesh& mesh, int h, const Vec3& position, double least_quality, const SourceSurface* source);

// Turns the edges, on no curve or border of regions, whose other diagonal lies nearer to the source, or gives better
// triangles and lies hardly farther.
void FlipEdges(HalfEdgeMesh& mesh, const SourceSurface& source);

}  // namespace vix::thinning

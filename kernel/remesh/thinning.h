// An exact number of well-shaped triangles, by edge collapses in order of their quadric error (Garland and Heckbert
// 1997). Each quadric also draws its vertex toward the middle of the area that it stands for, which makes the triangles
// even where the surface is flat.
#pragma once

#include <functional>
#include <span>

#include "kernel/measure/surface_distance.h"
#include "kernel/mesh/half_edge_mesh.h"
#include "kernel/remesh/curves.h"

namespace vix {

struct ThinningOptions {
  int triangles = 0;
  // How many triangles the area at a point should get, relative to other points. May be empty.
  std::function<double(const Vec3&)> density;
};

// Keeps the topology, a face of every region, and the curves, which TraceCurves marked on the mesh. Creases are given
// up only if the count cannot be met with them. Leaves more triangles than asked if no more can go without a fold.
TriangleMesh ThinOut(HalfEdgeMesh mesh, std::span<const Curve> curves, const SourceSurface& source,
                     const ThinningOptions& options);

}  // namespace vix

// How near whole segments and triangles come to a surface.
#pragma once

#include <optional>

#include "kernel/spatial/triangle_tree.h"

namespace vix::fit::necklace {

// The shortest vector from the surface to the segment, if it is shorter than `within`. Zero if they cross.
std::optional<Vec3> NearestApproach(const TriangleTree& surface, const Segment& segment, double within);

struct Contact {
  double clearance = 0;    // The least distance, or the limit if that is less.
  int crossing_faces = 0;  // Those of the mesh that touch the surface.
};

Contact MeasureContact(const TriangleTree& surface, const TriangleMesh& mesh, double limit);

}  // namespace vix::fit::necklace

#pragma once

#include "kernel/base/buckets.h"
#include "kernel/mesh/mesh.h"

namespace vix {

struct Duplicates {
  int count = 0;
  // One side of each back-to-back pair that is no part of the surface round it: a double-sided sheet, a fin, or the
  // wall between two solids that touch.
  TriangleMesh two_sided;
};

// Leaves at most one face on any three vertices of a welded mesh. `edges` is HalfEdgesByEdge(mesh), which is out of
// date afterwards if any were found.
Duplicates RemoveDuplicates(TriangleMesh& mesh, const Buckets& edges);

}  // namespace vix

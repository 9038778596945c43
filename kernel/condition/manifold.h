// Cuts a welded mesh into an oriented manifold without moving or losing any of its surface
// (after Guéziec et al. 2001, "Cutting and stitching").
#pragma once

#include "kernel/base/buckets.h"
#include "kernel/mesh/mesh.h"

namespace vix {

struct ManifoldRepairs {
  int flipped_faces = 0;
  int cut_edges = 0;
  int split_vertices = 0;
};

// Faces that meet in pairs are turned to agree with the greater part of their patch. Where more meet, they are
// paired off, so an edge opens only if more faces run one way along it than the other. Then each fan of faces gets
// a vertex of its own. `edges` is HalfEdgesByEdge(mesh), and no face may repeat a vertex.
ManifoldRepairs MakeManifold(TriangleMesh& mesh, Buckets edges);

}  // namespace vix

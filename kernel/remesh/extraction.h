#pragma once

#include <vector>

#include "kernel/remesh/grid_map.h"

namespace vix {

// Turns a grid map into a mesh of quads, with triangles wherever the map folds or is too coarse for the shape.
//
// The lattice points become vertices, the other vertices are collapsed away, and edges are flipped to Delaunay in the
// charts, which makes them the grid's. Every step is an edit that keeps the manifold and its curves, and none is made
// that would move the surface more than `tolerance`, so a bad map costs regularity and never soundness.
HalfEdgeMesh ExtractGrid(const HalfEdgeMesh& mesh, const GridMap& map, double tolerance);

}  // namespace vix

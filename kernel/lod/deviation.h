// How far two surfaces lie from each other at most: their Hausdorff distance, by closest-point queries alone.
#pragma once

#include <utility>
#include <vector>

#include "kernel/mesh/adjacency.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::lod {

// A surface made ready to be measured, any number of times.
struct IndexedShape {
  explicit IndexedShape(TriangleMesh mesh) : twins(Twins(mesh)), tree(std::move(mesh)) {}

  std::vector<int> twins;
  TriangleTree tree;
};

// Searches every vertex and every face of both, and divides a face until it is proven or seen to stay within the
// largest distance so far. The result includes the search's margin of 5 %, and is never below `at_least`.
// Faces are divided into about `samples` parts in all even where nothing hints at a peak. Both meshes have faces.
double MeasureDeviation(const IndexedShape& a, const IndexedShape& b, int samples, double at_least = 0);

}  // namespace vix::lod

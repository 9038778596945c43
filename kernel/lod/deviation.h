// How far two surfaces lie from each other at most: their Hausdorff distance, by closest-point queries alone.
#pragma once

#include "kernel/spatial/triangle_tree.h"

namespace vix::lod {

// Searches every vertex and every face of both, and divides a face until it is proven or seen to stay within the
// largest distance so far. The result includes the search's margin of 5 %, and is never below `at_least`.
// Faces are divided into about `samples` parts in all even where nothing hints at a peak. Both meshes have faces.
double MeasureDeviation(const TriangleTree& a, const TriangleTree& b, int samples, double at_least = 0);

}  // namespace vix::lod

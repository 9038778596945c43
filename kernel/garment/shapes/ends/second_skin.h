// Turning a copy of the skin into a thin cover for it, where there is no room for a loft.
#pragma once

#include "kernel/spatial/triangle_tree.h"

namespace vix::garment::ends {

// Takes off nails and creases, and does not thin the fingers (Taubin 1995). No step is longer than `detail`, so a
// coarse mesh keeps its shape.
void SmoothAway(TriangleMesh& mesh, double detail);

// To at most that many triangles, which lose their regions.
void Simplify(TriangleMesh& mesh, int triangles);

// Pushes the cover about `gap` off the skin. Unlike Clear it goes by the nearest skin alone, so between two fingers it
// settles in the middle, where a ray would find the next finger and climb over it.
void Inflate(TriangleMesh& cover, const TriangleTree& skin, double gap);

}  // namespace vix::garment::ends

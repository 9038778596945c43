// An island as the packer sees it: its rim, and a few measures.
#pragma once

#include <vector>

#include "kernel/base/vec.h"
#include "kernel/uv/pack.h"
#include "kernel/uv/pack/plane.h"

namespace vix::packer {

// A corner of a closed loop, and the edge that leaves it.
struct RimCorner {
  Vec2 point;
  int next = 0;
  double slack = 0;  // The true rim is within this distance of the edge.
};

// The island is where the loops wind, and within the slack of their edges.
using Rim = std::vector<RimCorner>;

struct Figure {
  Vec2 origin;                           // The centroid, in the island's coordinates. All else is relative to it.
  std::vector<std::vector<Vec2>> loops;  // They wind around the island, or around a little more.
  std::vector<Vec2> hull;
  Vec2 rest_axis{1, 0};  // The allowed turn that gives the least box, lying on its long side.
  Vec2 size;             // Of that box.
  double area = 0;       // Where triangles overlap, it counts once.
  double radius = 0;

  Bounds BoundsAt(Vec2 axis) const;
};

// An island with no triangles is a point.
Figure TraceFigure(const Island& island, Turning turning);

// Douglas and Peucker's simplification. A finer rim lies within the slack of a coarser one.
Rim SimplifyRim(const Figure& figure, double tolerance);

}  // namespace vix::packer

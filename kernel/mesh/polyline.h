// Curves as lists of points.
#pragma once

#include <span>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

// A closed one ends with its first point again.
using Polyline = std::vector<Vec3>;

// A smooth curve through the points, in short steps. It is a centripetal Catmull-Rom spline, which has no cusp or loop
// between two points however unevenly they are spaced (Yuksel, Schaefer and Keyser 2011).
// There must be two points or more, and each must be some way from the one before it.
Polyline SmoothThrough(const Polyline& points);

// Joins segments, in any order and direction, wherever exactly two have an end at the same point.
// A segment of no length, or one that repeats another, is dropped.
std::vector<Polyline> JoinSegments(std::span<const Segment> segments);

}  // namespace vix

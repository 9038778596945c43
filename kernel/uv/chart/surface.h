// Where any mesh enters the unwrapper.
#pragma once

#include "absl/status/statusor.h"
#include "kernel/uv/chart/patch.h"
#include "kernel/uv/layout.h"

namespace vix::charting {

struct Surface {
  // All faces that have three distinct vertices. A triangle loses any repeated corners, and another face that repeats a
  // vertex has no partners. Partners are of one region and agree on the front. Of more than two faces on an edge, those
  // that lie flattest are paired.
  Patch whole;
  double size = 1;  // The square root of the area, and so about the side of the atlas. Tolerances are shares of it.
};

absl::StatusOr<Surface> ReadSurface(const PolygonMesh& mesh);

}  // namespace vix::charting

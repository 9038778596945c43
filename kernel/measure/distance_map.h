// Where a result strays from its source, point by point.
#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

struct DistanceMap {
  TriangleMesh
      mesh;  // The result's surface, finely divided: its own vertices lie on the source, and would tell little.
  std::vector<Vec3> normals;
  // From each vertex to the nearest point of the source, as a share of the diagonal of the source's box. It is
  // positive where that point is behind the result, since the source's own faces may point any way.
  std::vector<double> distances;
};

// Has at most 150,000 vertices, unless the result has more. The source must have a face with some area.
DistanceMap MapDistance(TriangleMesh source, const TriangleMesh& result);

}  // namespace vix

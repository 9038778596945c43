#pragma once

#include "kernel/mesh/mesh.h"

namespace vix {

// Each face as N - 2 triangles in a row, from its first corner, which is how readers of a file cut it.
template <int N>
TriangleMesh FanTriangles(const FaceMesh<N>& mesh) {
  TriangleMesh triangles{.positions = mesh.positions};
  for (const auto& face : mesh.faces) {
    for (int corner = 2; corner < N; ++corner) triangles.faces.push_back({face[0], face[corner - 1], face[corner]});
  }
  return triangles;
}

}  // namespace vix

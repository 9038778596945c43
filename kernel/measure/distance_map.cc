#include "kernel/measure/distance_map.h"

#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/mesh/subdivide.h"
#include "kernel/mesh/vertex_normals.h"
#include "kernel/mesh/weld.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

DistanceMap MapDistance(TriangleMesh source, const TriangleMesh& result) {
  constexpr int kMostSteps = 16, kMostVertices = 150'000;
  const double diagonal = source.Bounds().Diagonal();
  const TriangleTree tree(std::move(source));

  DistanceMap map{.mesh = SubdivideEvenly(Weld(result).mesh, kMostSteps, kMostVertices)};
  map.normals = VertexNormals(map.mesh);
  map.distances.resize(map.normals.size());
  ParallelChunks(static_cast<int>(map.distances.size()), 1024, [&](int begin, int end) {
    SurfacePoint nearest;
    for (int i = begin; i < end; ++i) {
      const Vec3& point = map.mesh.positions[i];
      nearest = tree.Closest(point, nearest.face);
      const bool sunk = Dot(point - nearest.position, map.normals[i]) < 0;
      map.distances[i] = (sunk ? -nearest.distance : nearest.distance) / diagonal;
    }
  });
  return map;
}

}  // namespace vix

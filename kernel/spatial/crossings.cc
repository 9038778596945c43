#include "kernel/spatial/crossings.h"

#include "kernel/base/collect.h"
#include "kernel/spatial/triangle_distance.h"

namespace vix {

bool SidesPierce(const std::array<Vec3, 3>& sides, const std::array<Vec3, 3>& triangle) {
  for (int i = 0, j = 2; i < 3; j = i++) {
    if (Pierces(sides[i], sides[j], triangle)) return true;
  }
  return false;
}

std::vector<std::pair<int, int>> FindCrossings(const TriangleTree& tree) {
  const TriangleMesh& mesh = tree.mesh();
  const auto add_crossings = [&](int face, std::vector<std::pair<int, int>>& pairs) {
    const std::array<int, 3>& own = mesh.faces[face];
    Box box;
    for (const int vertex : own) box.Add(mesh.positions[vertex]);
    tree.ForEachNear(box, [&](int other) {
      if (other <= face || std::ranges::find_first_of(own, mesh.faces[other]) != own.end()) return;
      if (Intersect(CornersOf(mesh, face), CornersOf(mesh, other))) pairs.emplace_back(face, other);
    });
  };
  auto pairs = ParallelCollect<std::pair<int, int>>(mesh.faces.size(), add_crossings);
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace vix

#include "kernel/remesh/fallback.h"

#include <map>

#include "kernel/base/disjoint_sets.h"
#include "kernel/mesh/half_edge_mesh.h"

namespace vix {

std::vector<Fallback> FindFallbacks(const HalfEdgeMesh& mesh) {
  std::vector<std::array<int, 3>> triangles;
  DisjointSets groups(mesh.VertexSlots());
  for (int f = 0; f < mesh.FaceSlots(); ++f) {
    if (!mesh.HasFace(f) || mesh.Sides(f).size() != 3) continue;
    for (const int v : triangles.emplace_back(mesh.Corners<3>(mesh.Side(f)))) groups.Join(triangles.back()[0], v);
  }
  std::map<int, std::pair<Box, int>> by_group;
  for (const auto& triangle : triangles) {
    auto& [box, count] = by_group[groups.Find(triangle[0])];
    for (const int v : triangle) box.Add(mesh.Position(v));
    ++count;
  }
  std::vector<Fallback> fallbacks;
  fallbacks.reserve(by_group.size());
  for (const auto& [group, found] : by_group) {
    fallbacks.push_back({found.first.Centre(), found.first.Diagonal() / 2, found.second});
  }
  return fallbacks;
}

}  // namespace vix

#include "kernel/condition/cracks.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/subset.h"
#include "kernel/mesh/weld.h"
#include "kernel/spatial/closest_point.h"
#include "kernel/spatial/edge_tree.h"

namespace vix {
namespace {

std::vector<int> EndsOf(const TriangleMesh& mesh, std::span<const int> half_edges) {
  std::vector<int> ends;
  for (const int h : half_edges) ends.insert(ends.end(), {TailOf(mesh, h), HeadOf(mesh, h)});
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  return ends;
}

int JoinVertices(TriangleMesh& mesh, std::span<const int> vertices, double tolerance) {
  std::vector<Vec3> points;
  for (const int vertex : vertices) points.push_back(mesh.positions[vertex]);
  const std::vector<int> first = FirstCoincident(points, tolerance);
  std::vector<int> joined(mesh.positions.size());
  std::iota(joined.begin(), joined.end(), 0);
  int joins = 0;
  for (int i = 0; i < vertices.size(); ++i) {
    joined[vertices[i]] = vertices[first[i]];
    joins += first[i] != i;
  }
  for (auto& face : mesh.faces) {
    for (int& vertex : face) vertex = joined[vertex];
  }
  return joins;
}

struct Junction {
  int half_edge;
  double from_head;
  int vertex;
  friend auto operator<=>(const Junction&, const Junction&) = default;
};

std::vector<Junction> FindJunctions(const TriangleMesh& mesh, std::span<const int> border, double tolerance) {
  const TriangleTree tree = EdgeTree(mesh, border);
  const Vec3 margin = {tolerance, tolerance, tolerance};
  std::vector<Junction> junctions;
  for (const int vertex : EndsOf(mesh, border)) {
    const Vec3& p = mesh.positions[vertex];
    tree.ForEachNear({p - margin, p + margin}, [&](int i) {
      const int h = border[i];
      if (std::ranges::count(mesh.faces[h / 3], vertex) > 0) return;
      const Vec3 &tail = mesh.positions[TailOf(mesh, h)], &head = mesh.positions[HeadOf(mesh, h)];
      const Vec3 foot = ClosestOnSegment(p, tail, head);
      if (Distance(p, foot) > tolerance || foot == tail || foot == head) return;
      junctions.push_back({h, Distance(foot, head), vertex});
    });
  }
  std::ranges::sort(junctions);
  return junctions;
}

// Each split leaves the part from the tail in the old face, where the next junction on that edge finds it. The edge
// after it moves to the new face, so `moved` says where a half-edge is now.
void SplitAt(TriangleMesh& mesh, std::span<const Junction> junctions) {
  std::array<int, 3> moved{};
  int face = kNone;
  for (const Junction& junction : junctions) {
    if (junction.half_edge / 3 != face) {
      face = junction.half_edge / 3;
      moved = {3 * face, 3 * face + 1, 3 * face + 2};
    }
    const int h = moved[junction.half_edge % 3], next = NextInFace<3>(h);
    std::ranges::replace(moved, next, 3 * static_cast<int>(mesh.faces.size()) + 1);
    AddFaceLike(mesh, {junction.vertex, TailOf(mesh, next), HeadOf(mesh, next)}, face);
    mesh.faces[next / 3][next % 3] = junction.vertex;
  }
}

}  // namespace

int StitchCracks(TriangleMesh& mesh, std::span<const int> border, double tolerance) {
  if (border.empty()) return 0;
  const int joins = JoinVertices(mesh, EndsOf(mesh, border), tolerance);
  const std::vector<Junction> junctions = FindJunctions(mesh, border, tolerance);
  SplitAt(mesh, junctions);
  RemoveFacesIf(mesh, [&](int face) {
    const auto& [a, b, c] = mesh.faces[face];
    return a == b || b == c || c == a;
  });
  return joins + static_cast<int>(junctions.size());
}

}  // namespace vix

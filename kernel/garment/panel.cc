#include "kernel/garment/panel.h"

#include <algorithm>
#include <utility>

#include "kernel/mesh/adjacency.h"

namespace vix::garment {

Look Look::Of(Stuff stuff, const Vec3& colour) {
  // Leather at a roughness of 0.5 passes for cloth.
  constexpr std::array<std::array<double, 2>, 4> kRoughnessAndThickness = {
      {{0.95, 0.004}, {0.30, 0.008}, {0.25, 0.014}, {0.16, 0.022}}};
  const auto [roughness, thickness] = kRoughnessAndThickness[static_cast<int>(stuff)];
  return {stuff, colour, roughness, thickness};
}

void Panel::AddTriangle(const std::array<int, 3>& corners, const std::array<Vec2, 3>& uv, Part part) {
  mesh.faces.push_back(corners);
  mesh.regions.push_back(static_cast<int>(part));
  uvs.push_back(uv);
}

void Panel::AddQuad(const std::array<int, 4>& corners, const std::array<Vec2, 4>& uv, Part part) {
  constexpr double kClearlyShorter = 0.999;  // Rounding must not choose.
  const auto diagonal = [&](int i) { return Distance(mesh.positions[corners[i]], mesh.positions[corners[i + 2]]); };
  const int first = diagonal(1) < kClearlyShorter * diagonal(0) ? 1 : 0;
  for (const int second : {first + 1, first + 2}) {
    const int third = (second + 1) % 4;
    AddTriangle({corners[first], corners[second], corners[third]}, {uv[first], uv[second], uv[third]}, part);
  }
}

void Panel::TurnOver() {
  for (std::array<int, 3>& face : mesh.faces) std::swap(face[1], face[2]);
  for (std::array<Vec2, 3>& face : uvs) std::swap(face[1], face[2]);
}

Buckets VertexNeighbours(const TriangleMesh& mesh) {
  const Buckets leaving = HalfEdgesByTail(mesh);
  Buckets neighbours;
  for (int vertex = 0; vertex < leaving.size(); ++vertex) {
    for (const int half_edge : leaving[vertex]) {
      for (const int other : {HeadOf(mesh, half_edge), TailOf(mesh, PreviousInFace<3>(half_edge))}) {
        if (std::count(neighbours.items.begin() + neighbours.starts.back(), neighbours.items.end(), other) == 0)
          neighbours.items.push_back(other);
      }
    }
    neighbours.starts.push_back(static_cast<int>(neighbours.items.size()));
  }
  return neighbours;
}

std::vector<bool> BorderVertices(const TriangleMesh& mesh) {
  std::vector<bool> border(mesh.positions.size());
  for (const int half_edge : LoneHalfEdges(HalfEdgesByEdge(mesh)))
    border[TailOf(mesh, half_edge)] = border[HeadOf(mesh, half_edge)] = true;
  return border;
}

std::vector<Part> VertexParts(const TriangleMesh& mesh) {
  std::vector<Part> parts(mesh.positions.size());
  for (int face = 0; face < mesh.faces.size(); ++face) {
    for (const int vertex : mesh.faces[face]) parts[vertex] = static_cast<Part>(mesh.Region(face));
  }
  return parts;
}

Vec3 Barycentric(const TriangleMesh& mesh, int face, const Vec3& point) {
  Vec3 shares;
  for (const int corner : {0, 1, 2}) {
    shares[corner] =
        Length(AreaVector(point, mesh.Corner(face, (corner + 1) % 3), mesh.Corner(face, (corner + 2) % 3)));
  }
  const double total = shares.x + shares.y + shares.z;
  return total > 0 ? shares / total : Vec3{1, 0, 0};
}

}  // namespace vix::garment

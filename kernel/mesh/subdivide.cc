#include "kernel/mesh/subdivide.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace vix {
namespace {

using EdgeList = std::vector<std::pair<int, int>>;  // Sorted, each with its lower vertex first.

EdgeList ListEdges(const TriangleMesh& mesh) {
  EdgeList edges;
  for (const std::array<int, 3>& face : mesh.faces) {
    for (const int i : {0, 1, 2}) edges.emplace_back(std::minmax(face[i], face[(i + 1) % 3]));
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

// The vertices along an edge, with both of its ends.
std::vector<int> VerticesAlong(int from, int to, const TriangleMesh& mesh, const EdgeList& edges, int steps) {
  const auto edge = std::ranges::lower_bound(edges, std::pair<int, int>(std::minmax(from, to))) - edges.begin();
  const int before = static_cast<int>(std::ssize(mesh.positions) + edge * (steps - 1)) - 1;
  std::vector<int> vertices = {from};
  for (int i = 1; i < steps; ++i) vertices.push_back(before + (from < to ? i : steps - i));
  vertices.push_back(to);
  return vertices;
}

// Row by row from the first corner, each row a vertex longer than the last.
void AddFace(const TriangleMesh& mesh, int face, const EdgeList& edges, int steps, TriangleMesh& fine) {
  const auto [a, b, c] = mesh.faces[face];
  const std::vector<int> left = VerticesAlong(a, b, mesh, edges, steps),
                         right = VerticesAlong(a, c, mesh, edges, steps);
  std::vector<int> above = {a}, row;
  for (int i = 1; i <= steps; ++i, std::swap(above, row)) {
    if (i == steps) {
      row = VerticesAlong(b, c, mesh, edges, steps);
    } else {
      row.assign(1, left[i]);
      for (int j = 1; j < i; ++j) {
        row.push_back(static_cast<int>(fine.positions.size()));
        fine.positions.push_back(Lerp(fine.positions[left[i]], fine.positions[right[i]], static_cast<double>(j) / i));
      }
      row.push_back(right[i]);
    }
    for (int j = 0; j < i; ++j) {
      fine.faces.push_back({above[j], row[j], row[j + 1]});
      if (j + 1 < i) fine.faces.push_back({above[j], row[j + 1], above[j + 1]});
    }
  }
}

}  // namespace

TriangleMesh SubdivideEvenly(const TriangleMesh& mesh, int most_steps, int most_vertices) {
  const EdgeList edges = ListEdges(mesh);
  const auto vertices_at = [&](int64_t n) {
    return std::ssize(mesh.positions) + (n - 1) * std::ssize(edges) + (n - 1) * (n - 2) / 2 * std::ssize(mesh.faces);
  };
  int steps = most_steps;
  while (steps > 1 && vertices_at(steps) > most_vertices) --steps;
  if (steps == 1) return {.positions = mesh.positions, .faces = mesh.faces};

  TriangleMesh fine{.positions = mesh.positions};
  for (const auto& [from, to] : edges) {
    for (int i = 1; i < steps; ++i) {
      fine.positions.push_back(Lerp(mesh.positions[from], mesh.positions[to], static_cast<double>(i) / steps));
    }
  }
  for (int face = 0; face < mesh.faces.size(); ++face) AddFace(mesh, face, edges, steps, fine);
  return fine;
}

}  // namespace vix

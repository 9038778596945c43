#include "kernel/transfer/recipient.h"

#include <algorithm>

#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/fan_triangles.h"

namespace vix::transfer {
namespace {

void SortUnique(std::vector<int>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

template <int N>
Recipient::Recipient(const FaceMesh<N>& mesh, std::span<const int> part_of_region)
    : vertices(mesh.positions.size()), tree(FanTriangles(mesh)) {
  const Pieces pieces = FindPieces(mesh);
  std::vector<std::vector<int>> parts_of_piece(pieces.count);
  for (int face = 0; face < mesh.faces.size(); ++face) {
    parts_of_piece[pieces.of_face[face]].push_back(part_of_region[mesh.Region(face)]);
  }
  std::ranges::for_each(parts_of_piece, SortUnique);

  for (int h = 0; h < N * mesh.faces.size(); ++h) {
    Vertex& vertex = vertices[TailOf(mesh, h)];
    vertex.normal += Normalized(mesh.AreaVector(h / N));
    vertex.neighbours.insert(vertex.neighbours.end(), {HeadOf(mesh, h), TailOf(mesh, PreviousInFace<N>(h))});
    vertex.parts.push_back(part_of_region[mesh.Region(h / N)]);
    vertex.among_parts = parts_of_piece[pieces.of_face[h / N]].size() > 1;
  }
  for (int v = 0; v < vertices.size(); ++v) {
    Vertex& vertex = vertices[v];
    vertex.position = mesh.positions[v];
    vertex.normal = Normalized(vertex.normal);
    SortUnique(vertex.neighbours);
    SortUnique(vertex.parts);
    for (const int neighbour : vertex.neighbours) {
      const double length = Distance(vertex.position, mesh.positions[neighbour]);
      vertex.mean_edge += length / static_cast<double>(vertex.neighbours.size());
      vertex.longest_edge = std::max(vertex.longest_edge, length);
    }
  }
}

template Recipient::Recipient(const TriangleMesh&, std::span<const int>);
template Recipient::Recipient(const QuadMesh&, std::span<const int>);

}  // namespace vix::transfer

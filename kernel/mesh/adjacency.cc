#include "kernel/mesh/adjacency.h"

#include <algorithm>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"

namespace vix {

template <int N>
Buckets HalfEdgesByEdge(const FaceMesh<N>& mesh) {
  Buckets by_low_end = Buckets::Sort(mesh.positions.size(), N * mesh.faces.size(),
                                     [&](int h) { return std::min(TailOf(mesh, h), HeadOf(mesh, h)); });
  std::vector<char> ends_edge(by_low_end.items.size());
  ParallelChunks(by_low_end.size(), 4096, [&](int begin, int end) {
    std::vector<std::pair<int, int>> by_high_end;
    for (int vertex = begin; vertex < end; ++vertex) {
      by_high_end.clear();
      for (const int h : by_low_end[vertex]) by_high_end.emplace_back(std::max(TailOf(mesh, h), HeadOf(mesh, h)), h);
      std::ranges::sort(by_high_end);
      for (int i = 0, at = by_low_end.starts[vertex]; i < by_high_end.size(); ++i, ++at) {
        by_low_end.items[at] = by_high_end[i].second;
        ends_edge[at] = i + 1 == by_high_end.size() || by_high_end[i + 1].first != by_high_end[i].first;
      }
    }
  });
  Buckets edges{.items = std::move(by_low_end.items)};
  edges.starts.reserve(std::ranges::count(ends_edge, 1) + 1);
  for (int i = 0; i < ends_edge.size(); ++i) {
    if (ends_edge[i]) edges.starts.push_back(i + 1);
  }
  return edges;
}

template <int N>
std::vector<int> Twins(const FaceMesh<N>& mesh) {
  const Buckets edges = HalfEdgesByEdge(mesh);
  std::vector<int> twins(N * mesh.faces.size(), kNone);
  const auto pair_up = [&](int edge) {
    const std::span<const int> on_edge = edges[edge];
    if (on_edge.size() != 2 || TailOf(mesh, on_edge[0]) == TailOf(mesh, on_edge[1])) return;
    twins[on_edge[0]] = on_edge[1];
    twins[on_edge[1]] = on_edge[0];
  };
  ParallelFor(edges.size(), pair_up, 16384);
  return twins;
}

std::vector<int> LoneHalfEdges(const Buckets& edges) {
  std::vector<int> lone;
  for (int edge = 0; edge < edges.size(); ++edge) {
    if (edges[edge].size() == 1) lone.push_back(edges[edge][0]);
  }
  return lone;
}

template <int N>
Buckets HalfEdgesByTail(const FaceMesh<N>& mesh) {
  return Buckets::Sort(mesh.positions.size(), N * mesh.faces.size(), [&](int h) { return TailOf(mesh, h); });
}

template <int N>
Pieces FindPieces(const FaceMesh<N>& mesh) {
  DisjointSets sets(mesh.positions.size());
  for (const auto& face : mesh.faces) {
    for (int corner = 1; corner < N; ++corner) sets.Join(face[0], face[corner]);
  }
  Pieces pieces;
  pieces.of_face.reserve(mesh.faces.size());
  std::vector<int> piece_of_set(mesh.positions.size(), kNone);
  for (const auto& face : mesh.faces) {
    int& piece = piece_of_set[sets.Find(face[0])];
    if (piece == kNone) piece = pieces.count++;
    pieces.of_face.push_back(piece);
  }
  return pieces;
}

template Buckets HalfEdgesByEdge(const TriangleMesh&);
template Buckets HalfEdgesByEdge(const QuadMesh&);
template std::vector<int> Twins(const TriangleMesh&);
template std::vector<int> Twins(const QuadMesh&);
template Buckets HalfEdgesByTail(const TriangleMesh&);
template Buckets HalfEdgesByTail(const QuadMesh&);
template Pieces FindPieces(const TriangleMesh&);
template Pieces FindPieces(const QuadMesh&);

}  // namespace vix

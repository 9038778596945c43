// How the faces of a mesh meet. Half-edge N * face + corner runs from that corner to the next.
#pragma once

#include <vector>

#include "kernel/base/buckets.h"
#include "kernel/mesh/mesh.h"

namespace vix {

template <int N>
constexpr int NextInFace(int half_edge) {
  return half_edge % N == N - 1 ? half_edge - (N - 1) : half_edge + 1;
}
template <int N>
constexpr int PreviousInFace(int half_edge) {
  return half_edge % N == 0 ? half_edge + (N - 1) : half_edge - 1;
}
template <int N>
int TailOf(const FaceMesh<N>& mesh, int half_edge) {
  return mesh.faces[half_edge / N][half_edge % N];
}
template <int N>
int HeadOf(const FaceMesh<N>& mesh, int half_edge) {
  return TailOf(mesh, NextInFace<N>(half_edge));
}

// For each half-edge, the one that runs the other way. kNone on a border, and on an edge that has more than two
// faces or two that disagree.
template <int N>
std::vector<int> Twins(const FaceMesh<N>& mesh);

// For each edge, the half-edges that lie on it, in either direction.
template <int N>
Buckets HalfEdgesByEdge(const FaceMesh<N>& mesh);

// The half-edges that are alone on their edge, given HalfEdgesByEdge.
std::vector<int> LoneHalfEdges(const Buckets& edges);

// For each vertex, the half-edges that leave it.
template <int N>
Buckets HalfEdgesByTail(const FaceMesh<N>& mesh);

// Sets of faces that are joined through shared vertices, numbered in order of their first face.
struct Pieces {
  int count = 0;
  std::vector<int> of_face;
};

template <int N>
Pieces FindPieces(const FaceMesh<N>& mesh);

}  // namespace vix

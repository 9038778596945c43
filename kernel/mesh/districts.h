// Flips and collapses on one triangle mesh by several threads, with the same result for any number of them.
//
// The vertices are parted into districts. A face whose corners are all in one district belongs to it, and the others
// to none. Each district edits only its own faces, and reads only the faces round its own vertices, so no two meet.
// What they had to leave is then done on the whole mesh.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/mesh/half_edge_mesh.h"

namespace vix {

class alignas(64) District {
 public:
  // The work to do. An edge is given as a half-edge, and may be gone by the time that it is reached.
  std::vector<int> vertices, edges;

  // Whether the faces that an edit would change are this district's. If not, the edge or vertex is left for later.
  bool ClaimSides(int h);
  bool ClaimEnds(int h);
  bool ClaimVertex(int v);

 private:
  friend class Districts;
  District(const HalfEdgeMesh& mesh, std::span<const int8_t> of_vertex, int id)
      : mesh_(&mesh), of_vertex_(of_vertex), id_(id) {}

  bool OwnsAround(int v) const;

  const HalfEdgeMesh* mesh_;
  std::span<const int8_t> of_vertex_;
  int id_;  // kNone for the whole mesh.
  std::vector<int> left_vertices_, left_edges_;
};

// While this lives, the mesh may gain no element and hold no checkpoint.
class Districts {
 public:
  using Edit = absl::FunctionRef<void(District&)>;

  explicit Districts(const HalfEdgeMesh& mesh);

  // Calls `edit` for each district with its vertices or its edges, and last for the whole mesh with what is left.
  void EditVertices(Edit edit) const;
  void EditEdges(Edit edit) const;

 private:
  void Run(std::span<const int8_t> of_item, bool edges, Edit edit) const;

  const HalfEdgeMesh& mesh_;
  int count_ = 1;
  std::vector<int8_t> of_vertex_;
};

}  // namespace vix

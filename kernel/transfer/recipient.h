// The remeshed surface, as much of it as a transfer needs to know.
#pragma once

#include <span>
#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::transfer {

struct Recipient {
  struct Vertex {
    Vec3 position, normal;
    std::vector<int> neighbours;  // Rising.
    std::vector<int> parts;       // Those whose faces meet here, rising.
    double mean_edge = 0, longest_edge = 0;
    bool among_parts = false;  // Whether its piece of surface holds several parts, which may have been fused.
  };

  template <int N>
  Recipient(const FaceMesh<N>& mesh, std::span<const int> part_of_region);

  std::vector<Vertex> vertices;
  TriangleTree tree;
};

}  // namespace vix::transfer

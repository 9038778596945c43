// The borders and handles of an oriented manifold. `twins` is Twins(mesh).
#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

// Each border as its half-edges, in order.
std::vector<std::vector<int>> BorderLoops(const std::vector<int>& twins);

struct Topology {
  int pieces = 0;
  int handles = 0;
  int borders = 0;

  friend bool operator==(const Topology&, const Topology&) = default;
};

// The mesh must have no unused vertex.
Topology FindTopology(const TriangleMesh& mesh, const std::vector<int>& twins);

}  // namespace vix

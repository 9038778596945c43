// Fewer triangles for the same surface, by edge collapses under the quadric error (Garland and Heckbert 1997).
#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

struct ReduceOptions {
  int faces = 0;  // Met to within a few percent, unless the topology or the creases need more.
  // Whether to keep creases, and to use none but the mesh's own vertices. Otherwise vertices move to fit, which
  // averages noise away.
  bool exact = false;
};

// Keeps the topology of an oriented manifold, and the borders of it and of its regions. `twins` is Twins(mesh).
void Reduce(TriangleMesh& mesh, std::vector<int> twins, const ReduceOptions& options);

}  // namespace vix

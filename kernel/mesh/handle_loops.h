#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

// Loops of half-edges, none longer than `length`, each round the inside of a tunnel through an oriented manifold
// that faces outward. They share no vertex, and cutting along all of them parts no piece. A loop round a thin bar
// is not a tunnel's. Shortest first, and at most `most` of them. `twins` is Twins(mesh).
std::vector<std::vector<int>> FindTunnelLoops(const TriangleMesh& mesh, const std::vector<int>& twins, double length,
                                              int most);

}  // namespace vix

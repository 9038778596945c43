#include "kernel/mesh/topology.h"

#include <algorithm>

#include "kernel/mesh/adjacency.h"

namespace vix {

std::vector<std::vector<int>> BorderLoops(const std::vector<int>& twins) {
  std::vector<std::vector<int>> loops;
  std::vector<bool> taken(twins.size());
  for (int start = 0; start < twins.size(); ++start) {
    if (twins[start] != kNone || taken[start]) continue;
    std::vector<int>& loop = loops.emplace_back();
    for (int h = start; !taken[h];) {
      taken[h] = true;
      loop.push_back(h);
      h = NextInFace<3>(h);
      while (twins[h] != kNone) h = NextInFace<3>(twins[h]);
    }
  }
  return loops;
}

Topology FindTopology(const TriangleMesh& mesh, const std::vector<int>& twins) {
  const int pieces = FindPieces(mesh).count, borders = static_cast<int>(BorderLoops(twins).size());
  const auto edges = (std::ssize(twins) + std::ranges::count(twins, kNone)) / 2;
  const int euler = static_cast<int>(std::ssize(mesh.positions) - edges + std::ssize(mesh.faces));
  return {.pieces = pieces, .handles = (2 * pieces - borders - euler) / 2, .borders = borders};
}

}  // namespace vix

#include "kernel/condition/coarsen.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/radix_sort.h"

namespace vix {
namespace {

// Adds a position to `merged` for each cell that has vertices, and returns the one that each vertex becomes.
std::vector<int> MergeByCell(const std::vector<Vec3>& positions, double cell, std::vector<Vec3>& merged) {
  Box box;
  for (const Vec3& position : positions) box.Add(position);
  const auto side = static_cast<uint64_t>(box.Diagonal() / cell) + 1;
  std::vector<uint64_t> cells(positions.size());
  const auto locate = [&](int i) {
    const Vec3 p = (positions[i] - box.low) / cell;
    cells[i] = static_cast<uint64_t>(p.x) + side * (static_cast<uint64_t>(p.y) + side * static_cast<uint64_t>(p.z));
  };
  ParallelFor(cells.size(), locate, 16384);
  const std::vector<int> order = RadixSort(cells, static_cast<int>(std::bit_width(side * side * side)));

  std::vector<int> new_index(positions.size());
  for (int begin = 0, end = 0; begin < order.size(); begin = end) {
    Vec3 sum;
    for (; end < order.size() && cells[end] == cells[begin]; ++end) {
      sum += positions[order[end]];
      new_index[order[end]] = static_cast<int>(merged.size());
    }
    merged.push_back(sum / (end - begin));
  }
  return new_index;
}

}  // namespace

TriangleMesh Coarsen(const TriangleMesh& mesh, double cell) {
  TriangleMesh coarse;
  const std::vector<int> new_index = MergeByCell(mesh.positions, cell, coarse.positions);
  const auto merged_face = [&](int face) {
    return std::array{new_index[mesh.faces[face][0]], new_index[mesh.faces[face][1]], new_index[mesh.faces[face][2]]};
  };
  const auto add = [&](const std::array<int, 3>& corners, int face) {
    coarse.faces.push_back(corners);
    if (!mesh.regions.empty()) coarse.regions.push_back(mesh.regions[face]);
  };

  std::vector<uint8_t> in_a_face(coarse.positions.size());
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const auto [a, b, c] = merged_face(face);
    if (a == b || b == c || c == a) continue;
    add({a, b, c}, face);
    in_a_face[a] = in_a_face[b] = in_a_face[c] = 1;
  }
  std::set<std::pair<int, int>> wires;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const auto [low, high] = std::ranges::minmax(merged_face(face));
    if (low == high || (in_a_face[low] && in_a_face[high])) continue;
    if (wires.emplace(low, high).second) add({low, high, high}, face);
  }
  return coarse;
}

}  // namespace vix

#include "kernel/mesh/weld.h"

#include <algorithm>
#include <cstdint>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/base/radix_sort.h"
#include "kernel/mesh/subset.h"

namespace vix {
namespace {

// Of the diagonal: files carry floats, or six or seven digits.
constexpr double kWeldTolerance = 1e-6;

}  // namespace

// Sweeps along a direction that no modelled plane is likely to face, so that few points share a height.
std::vector<int> FirstCoincident(std::span<const Vec3> points, double tolerance) {
  constexpr int kHeightBits = 22, kChunk = 16384;
  const Vec3 direction = Normalized({0.5381, 0.6947, 0.4773});
  Box box;
  for (const Vec3& point : points) box.Add(point);
  const double step = std::max(box.Diagonal() / ((1 << kHeightBits) - 1), std::numeric_limits<double>::min());
  const double window = tolerance / step + 1;

  std::vector<uint64_t> heights(points.size());
  ParallelFor(
      points.size(), [&](int i) { heights[i] = static_cast<uint64_t>(Dot(points[i] - box.low, direction) / step); },
      kChunk);
  const std::vector<int> order = RadixSort(heights, kHeightBits);
  std::vector<Vec3> sorted(points.size());
  ParallelFor(points.size(), [&](int i) { sorted[i] = points[order[i]]; }, kChunk);

  std::vector<int> match(points.size());
  const auto look_back = [&](int i) {
    match[order[i]] = order[i];
    for (int j = i - 1; j >= 0 && static_cast<double>(heights[i] - heights[j]) <= window; --j) {
      if (SquaredLength(sorted[i] - sorted[j]) > Square(tolerance)) continue;
      match[order[i]] = order[j];
      return;
    }
  };
  ParallelFor(points.size(), look_back, kChunk);

  DisjointSets sets(points.size());
  for (int i = 0; i < match.size(); ++i) sets.Join(i, match[i]);
  for (int i = 0; i < match.size(); ++i) match[i] = sets.Find(i);
  return match;
}

Welded Weld(const TriangleMesh& soup) {
  Welded welded{.mesh = soup};
  TriangleMesh& mesh = welded.mesh;
  const auto is_finite = [](const Vec3& p) { return std::isfinite(SquaredLength(p)); };
  if (!std::ranges::all_of(mesh.positions, is_finite)) {
    welded.dropped_faces = RemoveFacesIf(mesh, [&](int face) {
      return !std::ranges::all_of(mesh.faces[face], [&](int vertex) { return is_finite(mesh.positions[vertex]); });
    });
  }
  RemoveUnusedVertices(mesh);

  Box box;
  for (const Vec3& position : mesh.positions) box.Add(position);
  const std::vector<int> first = FirstCoincident(mesh.positions, kWeldTolerance * box.Diagonal());
  for (int vertex = 0; vertex < first.size(); ++vertex) welded.merged_vertices += first[vertex] != vertex;
  for (auto& face : mesh.faces) {
    for (int& vertex : face) vertex = first[vertex];
  }
  welded.dropped_faces += RemoveFacesIf(mesh, [&](int face) {
    const auto& [a, b, c] = mesh.faces[face];
    return a == b || b == c || c == a;
  });
  RemoveUnusedVertices(mesh);
  return welded;
}

}  // namespace vix

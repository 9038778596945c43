#include "kernel/lod/vertex_cache.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstdint>

#include "kernel/base/parallel.h"

namespace vix {
namespace {

constexpr unsigned kCacheSize = 16;
constexpr double kWorthwhile = 0.95;  // The share of the misses that a new order must get below.
// Past this many corners Tipsify (Sander et al. 2007) takes over. It is several times as fast, and nearly as good.
constexpr size_t kMostForBestOrder = 1'500'000;

struct Counts {
  int64_t before = 0, after = 0;
};

Counts Order(std::span<int> corners, size_t vertex_count, bool may_change) {
  const auto misses = [&](const int* indices) -> int64_t {
    return meshopt_analyzeVertexCache(indices, corners.size(), vertex_count, kCacheSize, 0, 0).vertices_transformed;
  };
  const int64_t before = misses(corners.data());
  if (!may_change) return {before, before};

  std::vector<int> ordered(corners.size());
  if (corners.size() <= kMostForBestOrder) {
    meshopt_optimizeVertexCache(ordered.data(), corners.data(), corners.size(), vertex_count);
  } else {
    meshopt_optimizeVertexCacheFifo(ordered.data(), corners.data(), corners.size(), vertex_count, kCacheSize);
  }
  const int64_t after = misses(ordered.data());
  if (static_cast<double>(after) > kWorthwhile * static_cast<double>(before)) return {before, before};
  std::ranges::copy(ordered, corners.begin());
  return {before, after};
}

// meshoptimizer's work grows with the vertex count, and thousands of small primitives may share one large set.
Counts OrderWithOwnNumbers(std::span<int> corners, bool may_change) {
  std::vector<int> used(corners.begin(), corners.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (int& vertex : corners) vertex = static_cast<int>(std::ranges::lower_bound(used, vertex) - used.begin());
  const Counts counts = Order(corners, used.size(), may_change);
  for (int& vertex : corners) vertex = used[vertex];
  return counts;
}

}  // namespace

CacheMisses OrderForVertexCache(Scene& scene) {
  std::vector<std::pair<Primitive*, size_t>> work;  // With its vertex count.
  double triangles = 0;
  for (Mesh& mesh : scene.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.faces.Count() == 0) continue;
      work.emplace_back(&primitive, mesh.vertex_sets[primitive.vertex_set].positions.size());
      triangles += primitive.faces.Count();
    }
  }
  std::vector<Counts> counts(work.size());
  const auto order = [&](int i) {
    const auto [primitive, vertex_count] = work[i];
    const std::span<int> corners = primitive->faces.Corners();
    const bool may_change =
        primitive->material == kNone || scene.materials[primitive->material].alpha_mode != AlphaMode::kBlend;
    counts[i] = vertex_count > corners.size() ? OrderWithOwnNumbers(corners, may_change)
                                              : Order(corners, vertex_count, may_change);
  };
  ParallelFor(work.size(), order, 1);

  CacheMisses misses;
  for (const auto [before, after] : counts) {
    misses.before += static_cast<double>(before) / triangles;
    misses.after += static_cast<double>(after) / triangles;
  }
  return misses;
}

}  // namespace vix

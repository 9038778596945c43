// Cutting triangles into small clusters, and gathering clusters into groups.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernel/lod/surface.h"
#include "kernel/scene/meshlets.h"

namespace vix::lod {

// What mesh shaders are commonly tuned for.
inline constexpr int kMostClusterVertices = 64, kMostClusterTriangles = 124;

struct Cluster {
  std::vector<int> wedges;         // Of one primitive.
  std::vector<uint8_t> triangles;  // Three for each, into `wedges`.

  int TriangleCount() const { return static_cast<int>(triangles.size() / 3); }
};

std::vector<Cluster> SplitIntoClusters(const Surface& surface);

// Parts the clusters into groups of at most `most_triangles` that share as many points as they can. Clusters that
// share none are grouped by where they are.
std::vector<std::vector<int>> GroupClusters(const Surface& surface, std::span<const Cluster> clusters,
                                            int most_triangles);

}  // namespace vix::lod

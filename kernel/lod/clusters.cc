#include "kernel/lod/clusters.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "kernel/base/buckets.h"
#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/spatial/morton.h"

namespace vix::lod {
namespace {

// Blocks are clustered side by side. Their size also bounds the builder's searches, which slow down as a block empties.
constexpr size_t kLargestBlock = 1 << 14;
constexpr float kConeWeight = 0.25;  // Of narrow cones against round clusters.

// Halves the triangles across their longest side until the parts are small.
void SplitIntoBlocks(const Surface& surface, std::span<Triangle> triangles, std::vector<std::span<Triangle>>& blocks) {
  if (triangles.size() <= kLargestBlock) {
    blocks.push_back(triangles);
    return;
  }
  const auto place = [&](const Triangle& triangle) -> const Vec3& {
    return surface.points[surface.wedges[triangle[0]].point];
  };
  Box box;
  for (const Triangle& triangle : triangles) box.Add(place(triangle));
  const Vec3 size = box.high - box.low;
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const size_t half = triangles.size() / 2;
  std::ranges::nth_element(triangles, triangles.begin() + half, {},
                           [&](const Triangle& triangle) { return place(triangle)[axis]; });
  SplitIntoBlocks(surface, triangles.first(half), blocks);
  SplitIntoBlocks(surface, triangles.subspan(half), blocks);
}

std::vector<Cluster> ClusterBlock(const Surface& surface, std::span<Triangle> triangles) {
  const std::vector<int> wedges = Renumber(triangles);
  const Vec3 origin = surface.points[surface.wedges[wedges[0]].point];
  std::vector<float> positions;
  for (const int wedge : wedges) {
    const Vec3 position = surface.points[surface.wedges[wedge].point] - origin;
    for (int axis = 0; axis < 3; ++axis) positions.push_back(static_cast<float>(position[axis]));
  }
  std::vector<unsigned> indices;
  for (const Triangle& triangle : triangles) indices.insert(indices.end(), triangle.begin(), triangle.end());

  std::vector<meshopt_Meshlet> built(
      meshopt_buildMeshletsBound(indices.size(), kMostClusterVertices, kMostClusterTriangles));
  std::vector<unsigned> vertices(built.size() * kMostClusterVertices);
  std::vector<uint8_t> corners(built.size() * kMostClusterTriangles * 3);
  built.resize(meshopt_buildMeshlets(built.data(), vertices.data(), corners.data(), indices.data(), indices.size(),
                                     positions.data(), wedges.size(), 3 * sizeof(float), kMostClusterVertices,
                                     kMostClusterTriangles, kConeWeight));
  std::vector<Cluster> clusters;
  for (const meshopt_Meshlet& meshlet : built) {
    Cluster& cluster = clusters.emplace_back();
    for (unsigned i = 0; i < meshlet.vertex_count; ++i)
      cluster.wedges.push_back(wedges[vertices[meshlet.vertex_offset + i]]);
    const auto own = std::span(corners).subspan(meshlet.triangle_offset, 3 * meshlet.triangle_count);
    cluster.triangles.assign(own.begin(), own.end());
  }
  return clusters;
}

// Two clusters or groups, and the number of points that they share.
struct Link {
  int a, b;
  int points;
};

// Makes one link of those between the same two groups.
void MergeLinks(std::vector<Link>& links, DisjointSets& groups) {
  for (Link& link : links) {
    const int a = groups.Find(link.a), b = groups.Find(link.b);
    link = {std::min(a, b), std::max(a, b), link.points};
  }
  std::erase_if(links, [](const Link& link) { return link.a == link.b; });
  std::ranges::sort(links, {}, [](const Link& link) { return std::pair(link.a, link.b); });
  size_t kept = 0;
  for (const Link& link : links) {
    if (kept > 0 && links[kept - 1].a == link.a && links[kept - 1].b == link.b) {
      links[kept - 1].points += link.points;
    } else {
      links[kept++] = link;
    }
  }
  links.resize(kept);
}

// Each cluster at a point is linked to the one before it, so that a hub adds no more links than it has clusters.
std::vector<Link> FindLinks(const Surface& surface, std::span<const Cluster> clusters) {
  std::vector<Link> links;
  std::vector<int> latest(surface.points.size(), kNone);
  for (int i = 0; i < clusters.size(); ++i) {
    const auto first = static_cast<ptrdiff_t>(links.size());
    for (const int wedge : clusters[i].wedges) {
      const int before = std::exchange(latest[surface.wedges[wedge].point], i);
      if (before == kNone || before == i) continue;
      const auto known = std::ranges::find(links.begin() + first, links.end(), before, &Link::a);
      if (known == links.end()) {
        links.push_back({before, i, 1});
      } else {
        ++known->points;
      }
    }
  }
  return links;
}

class Grouping {
 public:
  Grouping(std::span<const Cluster> clusters, int most_triangles)
      : groups_(clusters.size()), most_triangles_(most_triangles) {
    for (const Cluster& cluster : clusters) sizes_.push_back(cluster.TriangleCount());
  }

  // Heavy-edge matching (Karypis and Kumar 1998), in rounds until no two neighbours fit together.
  void JoinNeighbours(std::vector<Link> links) {
    constexpr int kMostRounds = 12;
    for (int round = 0; round < kMostRounds && !links.empty(); ++round) {
      const auto bond = [&](const Link& link) {
        return link.points / std::sqrt(std::min(sizes_[link.a], sizes_[link.b]));
      };
      std::ranges::stable_sort(links, std::greater(), bond);
      std::vector<bool> matched(sizes_.size());
      for (const Link& link : links) {
        if (!matched[link.a] && !matched[link.b] && TryJoin(link.a, link.b)) matched[link.a] = matched[link.b] = true;
      }
      MergeLinks(links, groups_);
      std::erase_if(links, [&](const Link& link) { return sizes_[link.a] + sizes_[link.b] > most_triangles_; });
    }
  }

  // Joins the groups that are still small along a Z-order curve through their first clusters.
  void JoinStrays(std::span<const Vec3> places) {
    Box box;
    for (const Vec3& place : places) box.Add(place);
    const double size = box.Diagonal() > 0 ? box.Diagonal() : 1;
    std::vector<std::pair<uint64_t, int>> strays;
    for (int i = 0; i < sizes_.size(); ++i) {
      if (groups_.Find(i) == i && 2 * sizes_[i] <= most_triangles_)
        strays.emplace_back(MortonCode((places[i] - box.low) / size), i);
    }
    std::ranges::sort(strays);
    for (int i = 1; i < strays.size(); ++i) TryJoin(groups_.Find(strays[i - 1].second), strays[i].second);
  }

  std::vector<std::vector<int>> Groups() {
    std::vector<std::vector<int>> groups(sizes_.size());
    for (int i = 0; i < sizes_.size(); ++i) groups[groups_.Find(i)].push_back(i);
    std::erase_if(groups, [](const std::vector<int>& group) { return group.empty(); });
    return groups;
  }

 private:
  bool TryJoin(int a, int b) {
    if (sizes_[a] + sizes_[b] > most_triangles_) return false;
    sizes_[std::min(a, b)] = sizes_[a] + sizes_[b];
    return groups_.Join(a, b);
  }

  DisjointSets groups_;
  std::vector<int> sizes_;  // In triangles, for the cluster that names each group.
  int most_triangles_;
};

}  // namespace

std::vector<Cluster> SplitIntoClusters(const Surface& surface) {
  const auto primitive = [&](const Triangle& triangle) { return surface.wedges[triangle[0]].primitive; };
  std::vector<Triangle> triangles = surface.triangles;
  if (!std::ranges::is_sorted(triangles, {}, primitive)) std::ranges::stable_sort(triangles, {}, primitive);
  std::vector<std::span<Triangle>> blocks;
  for (auto first = triangles.begin(); first != triangles.end();) {
    const auto last = std::ranges::upper_bound(first, triangles.end(), primitive(*first), {}, primitive);
    SplitIntoBlocks(surface, {first, last}, blocks);
    first = last;
  }
  std::vector<std::vector<Cluster>> parts(blocks.size());
  ParallelFor(blocks.size(), [&](int i) { parts[i] = ClusterBlock(surface, blocks[i]); }, 1);
  std::vector<Cluster> clusters;
  for (std::vector<Cluster>& part : parts) std::ranges::move(part, std::back_inserter(clusters));
  return clusters;
}

std::vector<std::vector<int>> GroupClusters(const Surface& surface, std::span<const Cluster> clusters,
                                            int most_triangles) {
  std::vector<Vec3> places;
  for (const Cluster& cluster : clusters) places.push_back(surface.points[surface.wedges[cluster.wedges[0]].point]);
  Grouping grouping(clusters, most_triangles);
  grouping.JoinNeighbours(FindLinks(surface, clusters));
  grouping.JoinStrays(places);
  return grouping.Groups();
}

}  // namespace vix::lod

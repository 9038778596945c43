#include "kernel/lod/meshlet_hierarchy.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "kernel/lod/bounds.h"
#include "kernel/lod/clusters.h"
#include "kernel/lod/deviation.h"
#include "kernel/lod/shown_meshes.h"
#include "kernel/lod/simplifier.h"
#include "kernel/scene/vertices.h"

namespace vix::lod {
namespace {

// About 16 clusters. Smaller groups are mostly locked border, and leave more half-empty clusters.
constexpr int kGroupTriangles = 1600;
constexpr double kMostKept = 0.85;  // A group that keeps more of its triangles is tried again with other neighbours.
constexpr int kSamples = 256;
constexpr int kMostRounds = 48;

// What replaces a group.
struct Simplified {
  std::vector<Cluster> clusters;
  std::vector<std::pair<int, int>> places;  // Each wedge that they use, and its point.
  double deviation = 0;
};

std::optional<Simplified> SimplifyGroup(const Surface& whole, std::span<const Cluster> clusters,
                                        std::span<const int> group) {
  std::vector<Triangle> triangles;
  for (const int member : group) {
    const auto& [wedges, corners] = clusters[member];
    for (size_t i = 0; i < corners.size(); i += 3)
      triangles.push_back({wedges[corners[i]], wedges[corners[i + 1]], wedges[corners[i + 2]]});
  }
  Patch patch = CutPatch(whole, triangles);
  Surface& surface = patch.surface;
  TriangleMesh before = surface.Shape();
  Simplifier(surface).ReduceTo(static_cast<int>(triangles.size() / 2));
  if (surface.triangles.empty() || surface.triangles.size() > kMostKept * triangles.size()) return std::nullopt;

  Simplified result{
      .clusters = SplitIntoClusters(surface),
      .deviation = MeasureDeviation(IndexedShape(std::move(before)), IndexedShape(surface.Shape()), kSamples)};
  for (Cluster& cluster : result.clusters) {
    for (int& wedge : cluster.wedges) {
      result.places.emplace_back(patch.wedges[wedge], patch.points[surface.wedges[wedge].point]);
      wedge = patch.wedges[wedge];
    }
  }
  return result;
}

// Builds from the leaves up. At each step the front, the clusters that nothing replaces yet, covers the mesh once.
class Builder {
 public:
  Builder(const Scene& scene, const ShownMesh& shown)
      : scene_(scene),
        mesh_(scene.meshes[shown.mesh]),
        surface_(MakeSurface(mesh_, shown.joined)),
        holds_(surface_.holds),
        added_(mesh_.vertex_sets.size()) {
    for (Cluster& cluster : SplitIntoClusters(surface_)) AddToFront(std::move(cluster), 0, kNone);
    surface_.triangles = {};
    FitNewMeshlets(0);
  }

  // Replaces each group of the front that can be simplified. Returns false if none could.
  bool Coarsen() {
    if (front_.size() <= 1) return false;
    const std::vector<std::vector<int>> groups = GroupClusters(surface_, front_, kGroupTriangles);
    LockBorders(groups);
    std::vector<std::optional<Simplified>> results(groups.size());
    ParallelFor(groups.size(), [&](int i) { results[i] = SimplifyGroup(surface_, front_, groups[i]); }, 1);

    std::vector<Cluster> clusters = std::exchange(front_, {});
    const std::vector<int> numbers = std::exchange(front_numbers_, {});
    const size_t first_new = out_.meshlets.size();
    for (int i = 0; i < groups.size(); ++i) {
      std::vector<int> members;
      for (const int member : groups[i]) members.push_back(numbers[member]);
      if (results[i]) {
        Replace(members, *std::move(results[i]));
        continue;
      }
      for (const int member : groups[i]) front_.push_back(std::move(clusters[member]));
      front_numbers_.insert(front_numbers_.end(), members.begin(), members.end());
    }
    FitNewMeshlets(first_new);
    return out_.meshlets.size() > first_new;
  }

  // `mesh` is the one that this was made from. Returns the number of vertices that it gains.
  int Finish(Mesh& mesh) && {
    int count = 0;
    for (int s = 0; s < added_.size(); ++s) {
      if (added_[s].empty()) continue;
      const int first = static_cast<int>(mesh.vertex_sets[s].positions.size());
      std::vector<int> vertices(first);
      std::iota(vertices.begin(), vertices.end(), 0);
      for (const Wedge& wedge : added_[s]) vertices.push_back(wedge.vertex);
      VertexSet set = SelectVertices(mesh.vertex_sets[s], vertices);
      for (int i = 0; i < added_[s].size(); ++i) MoveVertex(mesh, surface_, added_[s][i].point, set, first + i);
      mesh.vertex_sets[s] = std::move(set);
      count += static_cast<int>(added_[s].size());
    }
    mesh.meshlets = std::move(out_);
    return count;
  }

 private:
  // Holds every point that two groups have, so that each may be drawn at either detail beside the other.
  void LockBorders(const std::vector<std::vector<int>>& groups) {
    surface_.holds = holds_;
    std::vector<int> owner(surface_.points.size(), kNone);
    for (int i = 0; i < groups.size(); ++i) {
      for (const int member : groups[i]) {
        for (const int wedge : front_[member].wedges) {
          const int point = surface_.wedges[wedge].point, before = std::exchange(owner[point], i);
          if (before != kNone && before != i) surface_.holds[point] = Hold::kAlways;
        }
      }
    }
  }

  // The error adds this step's to the worst before it, which bounds the distance from the full mesh.
  void Replace(std::span<const int> members, Simplified simplified) {
    const int group = static_cast<int>(out_.groups.size());
    std::vector<Sphere> spheres;
    double error = 0;
    int level = 0;
    for (const int member : members) {
      Meshlet& meshlet = out_.meshlets[member];
      meshlet.merged_into = group;
      level = std::max(level, meshlet.level);
      spheres.push_back(meshlet.bounds);
      if (meshlet.made_from == kNone) continue;
      spheres.push_back(out_.groups[meshlet.made_from].bounds);
      error = std::max(error, out_.groups[meshlet.made_from].error);
    }
    out_.groups.push_back({.bounds = Enclose(spheres), .error = RoundUp(error + simplified.deviation)});
    for (const auto& [wedge, point] : simplified.places) surface_.wedges[wedge].point = point;
    for (Cluster& cluster : simplified.clusters) AddToFront(std::move(cluster), level + 1, group);
  }

  void AddToFront(Cluster cluster, int level, int made_from) {
    front_numbers_.push_back(static_cast<int>(out_.meshlets.size()));
    out_.meshlets.push_back({.primitive = surface_.wedges[cluster.wedges[0]].primitive,
                             .level = level,
                             .first_vertex = static_cast<int>(out_.vertices.size()),
                             .vertex_count = static_cast<int>(cluster.wedges.size()),
                             .first_triangle = static_cast<int>(out_.triangles.size() / 3),
                             .triangle_count = cluster.TriangleCount(),
                             .made_from = made_from});
    for (const int wedge : cluster.wedges) out_.vertices.push_back(VertexOf(wedge));
    out_.triangles.insert(out_.triangles.end(), cluster.triangles.begin(), cluster.triangles.end());
    front_.push_back(std::move(cluster));
  }

  int VertexOf(int number) {
    const Wedge& wedge = surface_.wedges[number];
    if (wedge.point == wedge.home) return wedge.vertex;
    const int set = mesh_.primitives[wedge.primitive].vertex_set;
    const auto [entry, is_new] =
        carried_.try_emplace({number, wedge.point}, mesh_.vertex_sets[set].positions.size() + added_[set].size());
    if (is_new) added_[set].push_back(wedge);
    return entry->second;
  }

  void FitNewMeshlets(size_t first) {
    ParallelFor(out_.meshlets.size() - first, [&](int i) {
      Meshlet& meshlet = out_.meshlets[first + i];
      const Primitive& primitive = mesh_.primitives[meshlet.primitive];
      const std::vector<Vec3>& own = mesh_.vertex_sets[primitive.vertex_set].positions;
      std::vector<Vec3> positions;
      for (const int vertex : std::span(out_.vertices).subspan(meshlet.first_vertex, meshlet.vertex_count)) {
        positions.push_back(vertex < own.size()
                                ? own[vertex]
                                : surface_.points[added_[primitive.vertex_set][vertex - own.size()].point]);
      }
      const bool double_sided = primitive.material != kNone && scene_.materials[primitive.material].double_sided;
      const auto corners =
          std::span(out_.triangles).subspan(size_t{3} * meshlet.first_triangle, 3 * meshlet.triangle_count);
      FitBounds(positions, corners, double_sided, meshlet);
    });
  }

  const Scene& scene_;
  const Mesh& mesh_;
  Surface surface_;
  std::vector<Hold> holds_;  // Before any group's border.
  std::vector<Cluster> front_;
  std::vector<int> front_numbers_;              // Their meshlets.
  std::vector<std::vector<Wedge>> added_;       // For each vertex set, the carried wedges that need a vertex.
  std::map<std::pair<int, int>, int> carried_;  // The vertex for a wedge at a point.
  Meshlets out_;
};

MeshletSummary Summarise(const Meshlets& all) {
  MeshletSummary summary{.meshlets = static_cast<int>(all.meshlets.size())};
  for (const Meshlet& meshlet : all.meshlets) {
    summary.levels = std::max(summary.levels, meshlet.level + 1);
    if (meshlet.made_from == kNone) {
      ++summary.leaves;
      summary.triangles += meshlet.triangle_count;
    }
    if (meshlet.merged_into == kNone) {
      ++summary.roots;
      summary.root_triangles += meshlet.triangle_count;
    }
  }
  for (const MeshletGroup& group : all.groups) summary.error = std::max(summary.error, group.error);
  return summary;
}

}  // namespace
}  // namespace vix::lod

namespace vix {

absl::StatusOr<MeshletReport> AddMeshlets(Scene& scene, Progress& progress) {
  VIX_RETURN_IF_ERROR(progress.Begin("meshlets", 0));
  VIX_ASSIGN_OR_RETURN(const std::vector<lod::ShownMesh> shown, lod::FindShownMeshes(scene));
  MeshletReport report;
  for (const lod::ShownMesh& entry : shown) {
    lod::Builder builder(scene, entry);
    for (int round = 0; round < lod::kMostRounds; ++round) {
      VIX_RETURN_IF_ERROR(progress.Begin("meshlets", 0));
      if (!builder.Coarsen()) break;
    }
    Mesh& mesh = scene.meshes[entry.mesh];
    const int added_vertices = std::move(builder).Finish(mesh);
    MeshletSummary& summary = report.meshes.emplace_back(lod::Summarise(*mesh.meshlets));
    summary.mesh = entry.mesh;
    summary.added_vertices = added_vertices;
  }
  return report;
}

}  // namespace vix

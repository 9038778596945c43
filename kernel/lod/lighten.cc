#include "kernel/lod/lighten.h"

#include <algorithm>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/lod/vertex_grid.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/vertices.h"

namespace vix {
namespace {

using lod::VertexGrid;

struct GridTrial {
  double across = 0;
  int64_t triangles = 0;
};

// The grid that comes nearest the limit from below, or else, if that falls far short, the coarsest above it.
GridTrial ChooseGrid(const VertexGrid& grid, int64_t limit) {
  constexpr int kMostTrials = 16;
  constexpr int kGuessed = 5;  // The first trials suppose that triangles grow as the square. The rest bisect.
  constexpr double kNearEnough = 0.95, kAim = 0.98, kFarShort = 0.25;
  const auto share = [&](const GridTrial& trial) {
    return static_cast<double>(trial.triangles) / static_cast<double>(limit);
  };
  GridTrial under{.across = 0.5}, over{.across = VertexGrid::kMostAcross};
  double across = std::sqrt(static_cast<double>(limit));
  for (int i = 0; i < kMostTrials && share(under) < kNearEnough; ++i) {
    const GridTrial trial{across, grid.CountSurvivors(across)};
    (trial.triangles <= limit ? under : over) = trial;
    across *= std::sqrt(kAim / share(trial));
    if (i >= kGuessed || across <= under.across || across >= over.across)
      across = std::sqrt(under.across * over.across);
  }
  return share(under) < kFarShort && over.triangles > 0 ? over : under;
}

// For each vertex, the one whose attributes it takes: the nearest to the cell's mean among those that edges within
// the cell join it to. No edge crosses a seam, so no triangle gets corners from two islands of a texture.
std::vector<int> ChooseDelegates(const VertexGrid::Member& member, std::span<const int> cell,
                                 std::span<const Vec3> means) {
  DisjointSets groups(cell.size());
  for (const Primitive* primitive : member.primitives) {
    for (int face = 0; face < primitive->faces.Count(); ++face) {
      const std::span<const int> corners = primitive->faces[face];
      for (const int i : {0, 1, 2}) {
        if (cell[corners[i]] == cell[corners[(i + 1) % 3]]) groups.Join(corners[i], corners[(i + 1) % 3]);
      }
    }
  }
  const auto gap = [&](int vertex) {
    return SquaredLength(member.to_world.Point(member.set->positions[vertex]) - means[cell[vertex]]);
  };
  std::vector<int> delegates(cell.size());
  for (int vertex = 0; vertex < cell.size(); ++vertex) {
    const int first = groups.Find(vertex);
    if (first == vertex || gap(vertex) < gap(delegates[first])) delegates[first] = vertex;
  }
  for (int vertex = 0; vertex < cell.size(); ++vertex) delegates[vertex] = delegates[groups.Find(vertex)];
  return delegates;
}

// Keeps the given share of the triangles that lie in three cells, evenly.
void DropCollapsed(Primitive& primitive, std::span<const int> cell, double share, double& credit) {
  std::vector<int> kept;
  for (int face = 0; face < primitive.faces.Count(); ++face) {
    const std::span<const int> corners = primitive.faces[face];
    const int a = cell[corners[0]], b = cell[corners[1]], c = cell[corners[2]];
    if (a == b || b == c || c == a) continue;
    credit += share;
    if (credit < 1) continue;
    credit -= 1;
    kept.insert(kept.end(), corners.begin(), corners.end());
  }
  primitive.faces = Polygons(std::move(kept));
}

void MergeMember(const VertexGrid::Member& member, const VertexGrid::Cells& cells, double share) {
  const std::span<const int> cell = std::span(cells.of_vertex).subspan(member.first, member.set->positions.size());
  const std::vector<int> delegates = ChooseDelegates(member, cell, cells.means);
  std::vector<int> kept, numbers(cell.size(), kNone);
  double credit = 0;
  for (Primitive* primitive : member.primitives) {
    DropCollapsed(*primitive, cell, share, credit);
    for (const std::span<int> list :
         {primitive->faces.Corners(), std::span(primitive->lines), std::span(primitive->points)}) {
      for (int& vertex : list) {
        int& number = numbers[delegates[vertex]];
        if (number == kNone) {
          number = static_cast<int>(kept.size());
          kept.push_back(delegates[vertex]);
        }
        vertex = number;
      }
    }
  }
  *member.set = SelectVertices(*member.set, kept);
  const Transform from_world = InverseOrIdentity(member.to_world);
  for (size_t i = 0; i < kept.size(); ++i) member.set->positions[i] = from_world.Point(cells.means[cell[kept[i]]]);
}

void UnfoldShownAndEmptyTheRest(Scene& scene) {
  std::vector<bool> shown(scene.meshes.size());
  for (const int node : ShownNodes(scene)) {
    if (scene.nodes[node].mesh != kNone) shown[scene.nodes[node].mesh] = true;
  }
  for (size_t i = 0; i < shown.size(); ++i) {
    Mesh& mesh = scene.meshes[i];
    mesh.meshlets.reset();
    if (shown[i]) {
      UnfoldCorners(mesh);
    } else {
      mesh.primitives.clear();
      mesh.vertex_sets.clear();
    }
  }
  for (Node& node : scene.nodes) node.lower_levels.clear();
}

}  // namespace

int64_t CountShownTriangles(const Scene& scene) {
  std::vector<int64_t> of_mesh(scene.meshes.size());
  for (size_t mesh = 0; mesh < of_mesh.size(); ++mesh) {
    for (const Primitive& primitive : scene.meshes[mesh].primitives) of_mesh[mesh] += primitive.faces.TriangleCount();
  }
  int64_t count = 0;
  for (const int node : Instances(scene)) count += of_mesh[scene.nodes[node].mesh];
  return count;
}

Lightening Lighten(Scene& scene, int64_t most_triangles) {
  if (CountShownTriangles(scene) <= most_triangles) return Lightening::kUntouched;
  UnfoldShownAndEmptyTheRest(scene);
  const VertexGrid grid(scene);
  const GridTrial chosen = ChooseGrid(grid, most_triangles);
  const bool thinned = chosen.triangles > most_triangles;
  const double share = thinned ? static_cast<double>(most_triangles) / static_cast<double>(chosen.triangles) : 1;
  const VertexGrid::Cells cells = grid.Merge(chosen.across);
  ParallelFor(grid.members().size(), [&](int i) { MergeMember(grid.members()[i], cells, share); }, 1);
  return thinned ? Lightening::kThinned : Lightening::kMerged;
}

}  // namespace vix

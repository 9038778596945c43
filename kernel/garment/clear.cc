#include "kernel/garment/clear.h"

#include <algorithm>

#include "kernel/base/parallel.h"

namespace vix::garment {
namespace {

constexpr int kMostRounds = 6;
constexpr double kReach = 0.03;    // What stands further through a panel is beside it, not under it.
constexpr double kSlack = 0.0003;  // A shortfall that is not worth a round.
constexpr double kSameWay = 0.2;   // The least cosine between two surfaces that lie on each other.

struct Shortfall {
  int face = kNone;
  double depth = 0;
};

// Of the facet over a vertex of a layer.
Shortfall UnderFacet(const Panel& panel, const TriangleTree& tree, const Patch& patch, int vertex, double gap) {
  const Vec3& point = patch.tree.mesh().positions[vertex];
  const std::optional<SurfacePoint> over = tree.ClosestFacing(point, patch.normals[vertex], kReach);
  if (!over || !AndNeighbours(panel.PartOfFace(over->face)).Has(patch.part)) return {};
  const Vec3 normal = Normalized(panel.mesh.AreaVector(over->face));
  const double height = Dot(point - over->position, normal);
  const bool beside = std::abs(height) < 0.7 * over->distance - 1e-4;
  if (beside || Dot(normal, patch.normals[vertex]) < kSameWay) return {};
  return {over->face, height + gap};
}

// Of a point of the panel.
double OverLayers(const Layers& under, Parts parts, Part part, const Vec3& point, const Vec3& normal, double gap) {
  double depth = 0;
  under.ForEach(parts, [&](const Patch& patch) {
    if (!AndNeighbours(part).Has(patch.part)) return;
    if (Distance(point, Min(Max(point, patch.bounds.low), patch.bounds.high)) > kReach) return;
    const std::optional<SurfacePoint> hit = patch.tree.FirstHit(point + kReach * normal, -normal, kReach + gap);
    if (hit && Dot(Normalized(patch.tree.mesh().AreaVector(hit->face)), normal) > kSameWay)
      depth = std::max(depth, kReach + gap - hit->distance);
  });
  return depth;
}

std::vector<double> Raises(const Panel& panel, std::span<const Vec3> normals, const Layers& under, Parts parts,
                           double gap) {
  const TriangleMesh& mesh = panel.mesh;
  std::vector<double> raises(mesh.positions.size());
  const TriangleTree tree(mesh);
  Box near = mesh.Bounds();
  near = {near.low - Vec3{kReach, kReach, kReach}, near.high + Vec3{kReach, kReach, kReach}};
  under.ForEach(parts, [&](const Patch& patch) {
    const std::vector<Vec3>& points = patch.tree.mesh().positions;
    std::vector<Shortfall> found(points.size());
    ParallelFor(points.size(), [&](int i) {
      if (Min(Max(points[i], near.low), near.high) == points[i]) found[i] = UnderFacet(panel, tree, patch, i, gap);
    });
    for (const Shortfall& each : found) {
      if (each.depth <= 0) continue;
      for (const int vertex : mesh.faces[each.face]) raises[vertex] = std::max(raises[vertex], each.depth);
    }
  });
  const std::vector<Part> own = VertexParts(mesh);
  const Buckets neighbours = VertexNeighbours(mesh);
  std::vector<double> of_edges(neighbours.items.size());
  ParallelFor(
      raises.size(),
      [&](int a) {
        raises[a] = std::max(raises[a], OverLayers(under, parts, own[a], mesh.positions[a], normals[a], gap));
        for (int i = neighbours.starts[a]; i < neighbours.starts[a + 1]; ++i) {
          const int b = neighbours.items[i];
          if (a < b)
            of_edges[i] = OverLayers(under, parts, own[a], Lerp(mesh.positions[a], mesh.positions[b], 0.5),
                                     Normalized(normals[a] + normals[b]), gap);
        }
      },
      64);
  for (int a = 0; a < raises.size(); ++a) {
    for (int i = neighbours.starts[a]; i < neighbours.starts[a + 1]; ++i) {
      for (const int end : {a, neighbours.items[i]}) raises[end] = std::max(raises[end], of_edges[i]);
    }
  }
  return raises;
}

// A raised vertex takes its neighbours part of the way, or it would show as a lump.
void Spread(const Buckets& neighbours, std::vector<double>& raises) {
  for (int round = 0; round < 2; ++round) {
    const std::vector<double> before = raises;
    for (int vertex = 0; vertex < neighbours.size(); ++vertex) {
      double sum = 0;
      for (const int other : neighbours[vertex]) sum += before[other];
      if (sum > 0) raises[vertex] = std::max(before[vertex], sum / static_cast<double>(neighbours[vertex].size()));
    }
  }
}

// A sliver's own normal may point anywhere, and there its neighbours decide.
std::vector<Vec3> RisingDirections(const TriangleMesh& mesh, const Buckets& neighbours) {
  const std::vector<Vec3> normals = VertexNormals(mesh);
  std::vector<Vec3> directions = normals;
  for (int vertex = 0; vertex < neighbours.size(); ++vertex) {
    Vec3 around;
    for (const int other : neighbours[vertex]) around += normals[other];
    if (Dot(Normalized(around), normals[vertex]) < 0.7) directions[vertex] = Normalized(around);
  }
  return directions;
}

// Half of the way to a surface that faces the point.
double RoomAbove(const Layers& under, Parts parts, const Vec3& point, const Vec3& direction, double most) {
  under.ForEach(parts, [&](const Patch& patch) {
    if (Distance(point, Min(Max(point, patch.bounds.low), patch.bounds.high)) > 2 * most) return;
    const std::optional<SurfacePoint> hit = patch.tree.FirstHit(point, direction, 2 * most);
    if (hit && patch.skin && Dot(patch.tree.mesh().AreaVector(hit->face), direction) < 0) most = 0.5 * hit->distance;
  });
  return most;
}

}  // namespace

double Clear(Panel& panel, const Layers& under, Parts parts, double gap, double most) {
  std::vector<Vec3>& positions = panel.mesh.positions;
  const Buckets neighbours = VertexNeighbours(panel.mesh);
  const std::vector<Vec3> normals = RisingDirections(panel.mesh, neighbours);
  std::vector<double> room(positions.size(), kInfinity);  // Measured when it is first needed.
  for (int round = 0;; ++round) {
    std::vector<double> raises = Raises(panel, normals, under, parts, gap);
    const double worst = std::ranges::max(raises);
    for (size_t vertex = 0; vertex < raises.size(); ++vertex) {
      if (room[vertex] == 0) raises[vertex] = 0;
    }
    if (std::ranges::max(raises) <= kSlack || round == kMostRounds) return worst;
    Spread(neighbours, raises);
    ParallelFor(raises.size(), [&](int vertex) {
      if (raises[vertex] == 0) return;
      if (room[vertex] == kInfinity) room[vertex] = RoomAbove(under, parts, positions[vertex], normals[vertex], most);
      const double raise = std::min(raises[vertex], room[vertex]);
      room[vertex] -= raise;
      positions[vertex] += raise * normals[vertex];
    });
  }
}

}  // namespace vix::garment

#include "kernel/garment/shapes/ends/second_skin.h"

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/garment/panel.h"
#include "kernel/lod/simplifier.h"
#include "kernel/mesh/adjacency.h"

namespace vix::garment::ends {
namespace {

using Wishes = std::vector<std::array<Vec3, 3>>;  // How far each face would have its corners move.

void Wish(std::array<Vec3, 3>& corners, const Vec3& shares, const Vec3& push) {
  for (const int corner : {0, 1, 2}) {
    if (shares[corner] > 0.05 && SquaredLength(push) > SquaredLength(corners[corner])) corners[corner] = push;
  }
}

std::array<Vec3, 3> OffTheSkin(const TriangleMesh& cover, int face, const TriangleTree& skin,
                               std::span<const Vec3> normals, double gap) {
  constexpr std::array<Vec3, 7> kSamples = {
      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5, 0.5, 0}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {1.0 / 3, 1.0 / 3, 1.0 / 3}}};
  std::array<Vec3, 3> wishes;
  int hint = kNone;
  for (const Vec3& shares : kSamples) {
    Vec3 point, normal;
    for (const int corner : {0, 1, 2}) point += shares[corner] * cover.Corner(face, corner);
    const SurfacePoint near = skin.Closest(point, hint);
    hint = near.face;
    const Vec3 own = Barycentric(skin.mesh(), near.face, near.position);
    for (const int corner : {0, 1, 2}) normal += own[corner] * normals[skin.mesh().faces[near.face][corner]];
    const double height = Dot(point - near.position, normal) < 0 ? -near.distance : near.distance;
    if (height < 0.7 * gap) Wish(wishes, shares, (gap - height) * Normalized(normal));
  }
  return wishes;
}

// For the skin's vertices that come through between those samples.
void OverTheSkin(const TriangleMesh& cover, const TriangleMesh& skin, std::span<const Vec3> normals, double gap,
                 Wishes& wishes) {
  const TriangleTree tree(cover);
  for (int vertex = 0; vertex < normals.size(); ++vertex) {
    const std::optional<SurfacePoint> over = tree.ClosestWithin(skin.positions[vertex], 4 * gap);
    if (!over) continue;
    const Vec3 normal = Normalized(cover.AreaVector(over->face));
    const double through = Dot(skin.positions[vertex] - over->position, normal);
    if (through > -0.4 * gap && std::abs(through) > 0.8 * over->distance && Dot(normal, normals[vertex]) > 0.3)
      Wish(wishes[over->face], Barycentric(cover, over->face, over->position), (through + 0.7 * gap) * normal);
  }
}

// Delaunay's flips, where the surface is flat enough for them to keep its shape. A sliver folds when it is pushed.
void FlipSlivers(TriangleMesh& mesh) {
  const std::vector<int> twins = Twins(mesh);
  const Buckets neighbours = VertexNeighbours(mesh);
  std::vector<bool> touched(mesh.positions.size());
  for (int edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge] < edge) continue;
    const std::array corners = {TailOf(mesh, edge), TailOf(mesh, PreviousInFace<3>(twins[edge])), HeadOf(mesh, edge),
                                TailOf(mesh, PreviousInFace<3>(edge))};
    if (std::ranges::any_of(corners, [&](int vertex) { return touched[vertex]; })) continue;
    const auto [a, b, c, d] = corners;
    const std::vector<Vec3>& at = mesh.positions;
    if (b == d || std::ranges::count(neighbours[b], d) > 0 ||
        Angle(at[a] - at[b], at[c] - at[b]) + Angle(at[a] - at[d], at[c] - at[d]) < 1.15 * kPi ||
        Angle(AreaVector(at[a], at[b], at[d]), AreaVector(at[b], at[c], at[d])) > Radians(30))
      continue;
    mesh.faces[edge / 3] = {a, b, d};
    mesh.faces[twins[edge] / 3] = {b, c, d};
    for (const int vertex : corners) touched[vertex] = true;
  }
}

// Wishes from two sides add up, but no further than the larger needs.
std::vector<Vec3> Granted(const TriangleMesh& cover, const Wishes& wishes) {
  std::vector<Vec3> pushes(cover.positions.size());
  for (int face = 0; face < cover.faces.size(); ++face) {
    for (const int corner : {0, 1, 2}) {
      Vec3& push = pushes[cover.faces[face][corner]];
      const Vec3 way = Normalized(wishes[face][corner]);
      push += std::max(Length(wishes[face][corner]) - Dot(push, way), 0.0) * way;
    }
  }
  return pushes;
}

}  // namespace

void SmoothAway(TriangleMesh& mesh, double detail) {
  const Buckets neighbours = VertexNeighbours(mesh);
  const std::vector<bool> border = BorderVertices(mesh);
  for (int round = 0; round < 12; ++round) {
    const std::vector<Vec3> before = mesh.positions;
    for (int vertex = 0; vertex < before.size(); ++vertex) {
      if (border[vertex] || neighbours[vertex].empty()) continue;
      Vec3 pull;
      for (const int other : neighbours[vertex]) pull += before[other] - before[vertex];
      pull = pull / static_cast<double>(neighbours[vertex].size());
      mesh.positions[vertex] += (round % 2 == 0 ? 0.5 : -0.52) * std::min(1.0, detail / (Length(pull) + 1e-12)) * pull;
    }
  }
}

void Simplify(TriangleMesh& mesh, int triangles) {
  if (mesh.faces.size() <= triangles) return;
  std::vector<int> corners;
  for (const std::array<int, 3>& face : mesh.faces) corners.insert(corners.end(), face.begin(), face.end());
  Mesh plain;
  plain.vertex_sets.push_back({.positions = mesh.positions});
  plain.primitives.push_back({.vertex_set = 0, .faces = Polygons(std::move(corners))});
  lod::Surface surface = lod::MakeSurface(plain, {});
  lod::Simplifier(surface).ReduceTo(triangles);
  mesh = surface.Shape();
  for (int pass = 0; pass < 4; ++pass) FlipSlivers(mesh);
}

void Inflate(TriangleMesh& cover, const TriangleTree& skin, double gap) {
  constexpr int kRounds = 9;
  const std::vector<Vec3> normals = VertexNormals(skin.mesh());
  std::vector<bool> moved(cover.positions.size(), true);
  for (int round = 0; round < kRounds; ++round) {
    Wishes wishes(cover.faces.size());
    const auto test = [&](int face) {
      if (std::ranges::any_of(cover.faces[face], [&](int vertex) { return moved[vertex]; }))
        wishes[face] = OffTheSkin(cover, face, skin, normals, gap);
    };
    ParallelFor(cover.faces.size(), test, 64);
    if (round % 3 == 1) OverTheSkin(cover, skin.mesh(), normals, gap, wishes);
    const std::vector<Vec3> pushes = Granted(cover, wishes);
    for (size_t vertex = 0; vertex < pushes.size(); ++vertex) {
      moved[vertex] = pushes[vertex] != Vec3();
      cover.positions[vertex] += std::min(0.8, 2 * gap / (Length(pushes[vertex]) + 1e-12)) * pushes[vertex];
    }
  }
}

}  // namespace vix::garment::ends

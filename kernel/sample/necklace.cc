#include "kernel/sample/necklace.h"

#include <utility>

#include "kernel/base/portable_math.h"
#include "kernel/fit/necklace/tube.h"

namespace vix {
namespace {

enum Stuff : uint8_t { kGold, kStone, kLeather };

constexpr int kFacets = 16;

void AddTube(const std::vector<Vec3>& loop, const Vec3& normal, double radius, Stuff stuff, Mesh& mesh) {
  Mesh tube = fit::necklace::TubeAbout(loop, std::vector<Vec3>(loop.size(), normal), radius);
  mesh.primitives.push_back({.vertex_set = static_cast<int>(mesh.vertex_sets.size()),
                             .material = stuff,
                             .faces = std::move(tube.primitives[0].faces)});
  mesh.vertex_sets.push_back(std::move(tube.vertex_sets[0]));
}

std::vector<Vec3> Oval(const Vec3& centre, const Vec3& one, const Vec3& other, int count) {
  std::vector<Vec3> oval;
  for (int i = 0; i < count; ++i)
    oval.push_back(centre + Cos(2 * kPi * i / count) * one + Sin(2 * kPi * i / count) * other);
  return oval;
}

// On the drop's outline, `turn` of the way round from its top, and `share` of the way out from its middle.
Vec3 OnDrop(double turn, double share, double z) {
  const double angle = 2 * kPi * turn;
  return {-share * 0.014 * Sin(angle) * (1 - 0.45 * Cos(angle)), -0.028 + share * (0.004 + 0.018 * Cos(angle)), z};
}

void AddFacet(const std::array<Vec3, 3>& corners, VertexSet& set, Polygons& faces) {
  const int first = static_cast<int>(set.positions.size());
  const Vec3 normal = Normalized(AreaVector(corners[0], corners[1], corners[2]));
  for (const Vec3& corner : corners) {
    set.positions.push_back(corner);
    for (const int axis : {0, 1, 2}) set.attributes[0].values.push_back(static_cast<float>(normal[axis]));
  }
  faces.Add(std::array{first, first + 1, first + 2});
}

// Rings of facets between (share, z) levels, from the rim to the middle, each half a facet round from the last.
void AddFacets(const std::vector<Vec2>& levels, bool front, Stuff stuff, Mesh& mesh) {
  VertexSet set{.attributes = {{std::string(kNormals), 3}}};
  Polygons faces;
  for (int level = 0; level + 1 < levels.size(); ++level) {
    for (int facet = 0; facet < kFacets; ++facet) {
      const auto at = [&](int ring, int step) {
        const double turn = ((2 * (facet + step) + ring) % (2 * kFacets)) / (2.0 * kFacets);
        return OnDrop(front ? turn : -turn, levels[ring].x, levels[ring].y);
      };
      AddFacet({at(level, 0), at(level, 1), at(level + 1, 0)}, set, faces);
      if (levels[level + 1].x > 0) AddFacet({at(level, 1), at(level + 1, 1), at(level + 1, 0)}, set, faces);
    }
  }
  mesh.primitives.push_back(
      {.vertex_set = static_cast<int>(mesh.vertex_sets.size()), .material = stuff, .faces = std::move(faces)});
  mesh.vertex_sets.push_back(std::move(set));
}

Mesh PendantMesh() {
  constexpr int kRimPoints = 32;
  Mesh mesh{.name = "pendant"};
  AddFacets({{1, 0}, {0.82, 0.003}, {0.5, 0.005}, {0, 0.005}}, true, kStone, mesh);
  AddFacets({{1, -0.001}, {0, -0.001}}, false, kGold, mesh);
  std::vector<Vec3> rim(kRimPoints);
  for (int i = 0; i < kRimPoints; ++i) rim[i] = OnDrop(1.0 * i / kRimPoints, 1, 0);
  AddTube(rim, {0, 0, 1}, 0.0015, kGold, mesh);
  AddTube(Oval({0, -0.001, 0}, {0, 0.0045, 0}, {0, 0, 0.003}, 16), {1, 0, 0}, 0.0009, kGold, mesh);
  return mesh;
}

Mesh CordMesh(SampleCord cord) {
  constexpr int kLinks = 64;
  constexpr double kRadius = 0.075, kPitch = 2 * kPi * kRadius / kLinks;
  const Vec3 centre{0, kRadius, 0}, flat{0, 0, 1};
  const std::vector<Vec3> loop = Oval(centre, {0, -kRadius, 0}, {kRadius, 0, 0}, kLinks);
  Mesh mesh{.name = "cord"};
  if (cord == SampleCord::kLeather) AddTube(loop, flat, 0.0014, kLeather, mesh);
  for (int link = 0; cord == SampleCord::kChain && link < kLinks; ++link) {
    const Vec3 outward = Normalized(loop[link] - centre), along = Cross(flat, outward);
    const Vec3 across = link % 2 == 0 ? outward : flat;
    AddTube(Oval(loop[link], 0.62 * kPitch * along, 0.0016 * across, 8), Cross(along, across), 0.0005, kGold, mesh);
  }
  return mesh;
}

}  // namespace

Scene MakeSampleNecklace(SampleCord cord) {
  Scene scene{.materials = {{.name = "Gold", .base_colour = {1, 0.71, 0.29, 1}, .metallic = 1, .roughness = 0.35},
                            {.name = "Emerald", .base_colour = {0.01, 0.35, 0.14, 1}, .roughness = 0.12}}};
  if (cord == SampleCord::kLeather) {
    scene.materials.push_back({.name = "Leather", .base_colour = {0.1, 0.04, 0.02, 1}, .roughness = 0.7});
  }
  scene.AddRoot(PendantMesh());
  if (cord != SampleCord::kAbsent) scene.AddRoot(CordMesh(cord));
  return scene;
}

}  // namespace vix

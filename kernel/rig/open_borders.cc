#include "kernel/rig/open_borders.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "kernel/base/disjoint_sets.h"
#include "kernel/mesh/weld.h"

namespace vix::rig::borders {
namespace {

constexpr double kRounding = 1e-6;  // Of the body's size.

float* ValueOf(std::string_view name, VertexSet& set, Primitive& primitive, size_t corner) {
  for (Attribute& attribute : primitive.corner_attributes) {
    if (attribute.name == name) return &attribute.values[corner * attribute.width];
  }
  const size_t vertex = primitive.faces.Corners()[corner];
  for (Attribute& attribute : set.attributes) {
    if (attribute.name == name) return &attribute.values[vertex * attribute.width];
  }
  return nullptr;
}

Transform MeshToWorld(const Scene& scene, const Skeleton& skeleton, int node, const Influences& influences,
                      size_t vertex) {
  const int skin = scene.nodes[node].skin;
  Transform sum{{}, {}, {}, {}};
  for (size_t i = vertex * influences.width; skin != kNone && i < (vertex + 1) * influences.width; ++i) {
    if (influences.weights[i] <= 0) continue;
    const int joint = influences.joints[i];
    AddScaled(sum, influences.weights[i],
              skeleton.world[scene.skins[skin].joints[joint]] * scene.skins[skin].inverse_bind[joint]);
  }
  return SquaredNorm(sum) > 0 ? sum : skeleton.world[node];
}

}  // namespace

// The surface is welded first, so that a cut in its texture or a hard edge is no border.
void AddBorders(Scene& scene, const Character& character, int index, double size, Borders& borders) {
  const Surface& surface = character.surfaces[index];
  Primitive& primitive = scene.meshes[surface.mesh].primitives[surface.primitive];
  VertexSet& set = scene.meshes[surface.mesh].vertex_sets[primitive.vertex_set];
  if (ValueOf(kNormals, set, primitive, 0) == nullptr) return;
  std::vector<Vec3> corners;
  for (const int vertex : primitive.faces.Corners()) {
    corners.push_back(character.mesh.positions[surface.first_vertex + vertex]);
  }
  const std::vector<int> place = FirstCoincident(corners, kRounding * size);
  std::vector<std::array<int, 3>> faces = Triangulate(primitive.faces, set.positions);
  std::erase_if(faces, [&](const std::array<int, 3>& f) {
    return place[f[0]] == place[f[1]] || place[f[1]] == place[f[2]] || place[f[2]] == place[f[0]];
  });
  std::vector<std::pair<int, int>> sides;
  DisjointSets pieces(corners.size());
  for (std::array<int, 3>& face : faces) {
    if (surface.mirrored) std::swap(face[1], face[2]);
    for (const int i : {0, 1, 2}) {
      sides.emplace_back(place[face[i]], place[face[(i + 1) % 3]]);
      pieces.Join(sides.back().first, sides.back().second);
    }
  }
  std::ranges::sort(sides);
  const auto open = [&](int a, int b) { return !std::ranges::binary_search(sides, std::pair(place[b], place[a])); };
  std::vector<bool> on_border(corners.size());
  for (const auto& [a, b] : sides) {
    if (open(a, b)) on_border[a] = on_border[b] = true;
  }

  std::map<std::array<int64_t, 4>, int> known;
  std::vector<int> point_of(corners.size(), kNone);
  for (size_t corner = 0; corner < corners.size(); ++corner) {
    if (!on_border[place[corner]]) continue;
    const int vertex = primitive.faces.Corners()[corner];
    const NormalSlot slot{ValueOf(kNormals, set, primitive, corner), ValueOf(kTangents, set, primitive, corner),
                          surface.first_vertex + vertex,
                          MeshToWorld(scene, character.skeleton, surface.node, set.influences, vertex)};
    const Vec3 rough = 100 * slot.World();
    const auto [entry, added] =
        known.try_emplace({place[corner], std::llround(rough.x), std::llround(rough.y), std::llround(rough.z)},
                          static_cast<int>(borders.points.size()));
    if (added) borders.points.push_back({.position = corners[corner]});
    borders.points[point_of[corner] = entry->second].slots.push_back(slot);
  }
  for (const std::array<int, 3>& face : faces) {
    for (const int i : {0, 1, 2}) {
      const int a = face[i], b = face[(i + 1) % 3];
      if (!open(a, b)) continue;
      borders.edges.push_back({{point_of[a], point_of[b]},
                               AreaVector(corners[face[0]], corners[face[1]], corners[face[2]]),
                               {index, pieces.Find(place[a])}});
    }
  }
}

}  // namespace vix::rig::borders

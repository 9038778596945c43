#include "kernel/scene/uv_seams.h"

#include <algorithm>

#include "kernel/mesh/weld.h"
#include "kernel/scene/placement.h"

namespace vix {
namespace {

// Files carry floats, or six or seven digits.
constexpr double kSamePosition = 1e-6;  // Of the diagonal.
constexpr double kSameUv = 1e-5;        // A sixth of a texel in the largest textures.

// One side of a face, from the lower of its welded vertices to the higher.
struct Side {
  std::array<int, 2> ends;
  std::array<const float*, 2> uvs;
};

// Of the faces that have texture coordinates. They stay polygons, since a diagonal of one that is pinched to a
// triangle, as at a globe's pole, would lie along its side with other coordinates.
std::vector<Side> MappedSides(const Mesh& mesh, const Placement& placement) {
  Box box;
  for (const Vec3& position : placement.positions) box.Add(position);
  const std::vector<int> welded = FirstCoincident(placement.positions, kSamePosition * box.Diagonal());

  std::vector<Side> sides;
  for (const Primitive& primitive : mesh.primitives) {
    const Attribute* by_corner = FindAttribute(primitive.corner_attributes, kTextureCoordinates);
    const Attribute* by_vertex = FindAttribute(mesh.vertex_sets[primitive.vertex_set].attributes, kTextureCoordinates);
    if (by_corner == nullptr && by_vertex == nullptr) continue;
    const Polygons& faces = primitive.faces;
    const auto vertex = [&](int corner) {
      return welded[placement.first_vertex[primitive.vertex_set] + faces.Corners()[corner]];
    };
    const auto uv = [&](size_t corner) {
      return by_corner != nullptr ? &by_corner->values[2 * corner]
                                  : &by_vertex->values[size_t{2} * faces.Corners()[corner]];
    };
    for (int face = 0; face < faces.Count(); ++face) {
      for (int to = faces.Start(face), from = faces.Start(face + 1) - 1; to < faces.Start(face + 1); from = to++) {
        const auto [low, high] = vertex(from) < vertex(to) ? std::pair(from, to) : std::pair(to, from);
        sides.push_back({{vertex(low), vertex(high)}, {uv(low), uv(high)}});
      }
    }
  }
  return sides;
}

bool Differ(const Side& a, const Side& b) {
  const auto gap = [&](int end) { return Length(Vec2{a.uvs[end][0] - b.uvs[end][0], a.uvs[end][1] - b.uvs[end][1]}); };
  return gap(0) > kSameUv || gap(1) > kSameUv;
}

void AppendSeams(std::vector<Side> sides, std::span<const Vec3> positions, std::vector<Segment>& seams) {
  std::ranges::stable_sort(sides, {}, &Side::ends);
  for (auto first = sides.begin(); first != sides.end();) {
    const auto last = std::find_if(first, sides.end(), [&](const Side& side) { return side.ends != first->ends; });
    const auto [low, high] = first->ends;
    if (low != high && std::any_of(first + 1, last, [&](const Side& side) { return Differ(*first, side); })) {
      seams.push_back({positions[low], positions[high]});
    }
    first = last;
  }
}

}  // namespace

UvSeams FindUvSeams(const Scene& scene) {
  const std::vector<Transform> world = WorldTransforms(scene);
  UvSeams seams;
  for (const int node : Instances(scene)) {
    const Placement placement = Place(scene, world, node);
    std::vector<Side> sides = MappedSides(scene.meshes[scene.nodes[node].mesh], placement);
    seams.has_coordinates = seams.has_coordinates || !sides.empty();
    AppendSeams(std::move(sides), placement.positions, seams.edges);
  }
  return seams;
}

}  // namespace vix

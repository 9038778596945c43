#include "kernel/fit/item.h"

#include <algorithm>
#include <utility>

#include "kernel/rig/wear.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/placement.h"
#include "kernel/scene/vertex_frames.h"
#include "kernel/scene/vertices.h"

namespace vix::fit {
namespace {

// Adds a primitive of these triangles, with the vertices that they use.
void AddPrimitive(const VertexSet& set, std::vector<int> corners, int material, Mesh& item) {
  if (corners.empty()) return;
  std::vector<int> used = corners;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (int& corner : corners) corner = static_cast<int>(std::ranges::lower_bound(used, corner) - used.begin());
  item.primitives.push_back({.vertex_set = static_cast<int>(item.vertex_sets.size()),
                             .material = material,
                             .faces = Polygons(std::move(corners))});
  item.vertex_sets.push_back(SelectVertices(set, used));
}

// What places the vertex at rest, as far as its normal needs.
Transform PlacingOf(const Scene& scene, std::span<const Transform> world, int node, const Influences& influences,
                    size_t vertex) {
  if (scene.nodes[node].skin == kNone || influences.width == 0) return world[node];
  const Skin& skin = scene.skins[scene.nodes[node].skin];
  const auto weights = std::span(influences.weights).subspan(vertex * influences.width, influences.width);
  const int joint =
      influences.joints[vertex * influences.width + (std::ranges::max_element(weights) - weights.begin())];
  return world[skin.joints[joint]] * skin.inverse_bind[joint];
}

}  // namespace

Mesh ItemOf(const Scene& scene) {
  Scene unfolded{.nodes = scene.nodes, .roots = scene.roots, .meshes = scene.meshes, .skins = scene.skins};
  std::ranges::for_each(unfolded.meshes, UnfoldCorners);
  const std::vector<Transform> world = WorldTransforms(scene);
  Mesh item;
  for (const int node : Instances(unfolded)) {
    const Placement placement = Place(unfolded, world, node);
    Mesh mesh = unfolded.meshes[scene.nodes[node].mesh];
    for (size_t index = 0; index < mesh.vertex_sets.size(); ++index) {
      VertexSet& set = mesh.vertex_sets[index];
      for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) {
        set.positions[vertex] = placement.positions[placement.first_vertex[index] + vertex];
        TurnFrame(set, vertex, PlacingOf(scene, world, node, set.influences, vertex));
      }
      set = {.positions = std::move(set.positions), .attributes = std::move(set.attributes)};
    }
    for (Primitive& primitive : mesh.primitives) {
      if (placement.mirrored) ReverseFaces(primitive);
      const std::span<const int> corners = primitive.faces.Corners();
      AddPrimitive(mesh.vertex_sets[primitive.vertex_set], {corners.begin(), corners.end()}, primitive.material, item);
    }
  }
  return item;
}

TriangleMesh SoupOf(const Mesh& item) {
  TriangleMesh soup;
  std::vector<int> first;
  for (const VertexSet& set : item.vertex_sets) {
    first.push_back(static_cast<int>(soup.positions.size()));
    soup.positions.insert(soup.positions.end(), set.positions.begin(), set.positions.end());
  }
  for (int index = 0; index < item.primitives.size(); ++index) {
    const Primitive& primitive = item.primitives[index];
    for (int face = 0; face < primitive.faces.Count(); ++face) {
      const std::span<const int> corners = primitive.faces[face];
      const int base = first[primitive.vertex_set];
      soup.faces.push_back({base + corners[0], base + corners[1], base + corners[2]});
      soup.regions.push_back(index);
    }
  }
  return soup;
}

void MoveItem(Mesh& item, const Transform& by) {
  for (VertexSet& set : item.vertex_sets) {
    for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) {
      set.positions[vertex] = by.Point(set.positions[vertex]);
      TurnFrame(set, vertex, by);
    }
  }
  if (by.Mirrors()) std::ranges::for_each(item.primitives, ReverseFaces);
}

Mesh PartOf(const Mesh& item, const std::vector<bool>& faces) {
  Mesh part{.name = item.name};
  size_t next = 0;
  for (const Primitive& primitive : item.primitives) {
    std::vector<int> corners;
    for (int face = 0; face < primitive.faces.Count(); ++face) {
      if (faces[next++]) corners.insert(corners.end(), primitive.faces[face].begin(), primitive.faces[face].end());
    }
    AddPrimitive(item.vertex_sets[primitive.vertex_set], std::move(corners), primitive.material, part);
  }
  return part;
}

void BindTo(Mesh& item, int node) {
  for (VertexSet& set : item.vertex_sets) {
    set.influences = {};
    for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) rig::AppendWeights({{node, 1}}, set.influences);
  }
}

}  // namespace vix::fit

#include "kernel/rig/grow/scene_edits.h"

#include <algorithm>
#include <utility>

#include "kernel/rig/character.h"
#include "kernel/scene/decompose.h"

namespace vix::rig::grow {
namespace {

constexpr int kWidth = 4;

bool IsRounding(const Transform& map, const Vec3& p, double size) {
  constexpr double kRounding = 2e-6;
  Transform change = map;
  AddScaled(change, -1, Transform());
  return SquaredNorm(change) < Square(10 * kRounding) && Length(change.Point(p)) <= kRounding * size;
}

void Turn(const Transform& map, size_t item, bool offsets, std::span<Attribute> attributes) {
  for (Attribute& attribute : attributes) {
    if (attribute.width < 3) continue;
    if (attribute.name != kNormals && attribute.name != kTangents && attribute.name != kPositions) continue;
    float* const values = &attribute.values[item * attribute.width];
    // Viewers take normals through the blended matrix as they do directions.
    const Vec3 turned = map.Direction({values[0], values[1], values[2]});
    for (int axis = 0; axis < 3; ++axis)
      values[axis] = static_cast<float>((offsets ? turned : Normalized(turned))[axis]);
  }
}

void Widen(VertexSet& set) {
  const Influences& old = set.influences;
  const size_t count = set.positions.size();
  Influences wide{kWidth, std::vector<int>(kWidth * count), std::vector<float>(kWidth * count)};
  for (size_t i = 0; i < old.joints.size(); ++i) {
    wide.joints[i / old.width * kWidth + i % old.width] = old.joints[i];
    wide.weights[i / old.width * kWidth + i % old.width] = old.weights[i];
  }
  set.influences = std::move(wide);
}

}  // namespace

int AppendNode(std::string name, int parent, const Transform& place, std::vector<Transform>& world, Scene& scene) {
  Node node{.name = std::move(name)};
  TransformParts parts = PartsWithoutShear(InverseOrIdentity(world[parent]) * place);
  if (Distance(parts.scale, {1, 1, 1}) < 1e-4) parts.scale = {1, 1, 1};
  node.SetParts(parts);
  world.push_back(world[parent] * node.transform);
  const int index = static_cast<int>(scene.nodes.size());
  scene.nodes[parent].children.push_back(index);
  scene.nodes.push_back(std::move(node));
  return index;
}

Mesh& OwnMesh(int node, Scene& scene) {
  int& mesh = scene.nodes[node].mesh;
  if (std::ranges::count(scene.nodes, mesh, &Node::mesh) > 1) {
    scene.meshes.push_back(Mesh(scene.meshes[mesh]));
    mesh = static_cast<int>(scene.meshes.size()) - 1;
  }
  return scene.meshes[mesh];
}

void SkinToBone(int node, int bone, std::span<const Transform> world, Scene& scene) {
  scene.nodes[node].skin = static_cast<int>(scene.skins.size());
  scene.skins.push_back({.joints = {bone}, .inverse_bind = {InverseOrIdentity(world[bone]) * world[node]}});
  for (VertexSet& set : OwnMesh(node, scene).vertex_sets) {
    set.influences = {1, std::vector<int>(set.positions.size()), std::vector<float>(set.positions.size(), 1)};
    Widen(set);
  }
}

int AppendJoints(int skin, std::span<const int> nodes, const Transform& rest, std::span<const Transform> world,
                 Scene& scene) {
  Skin& to = scene.skins[skin];
  const int first = static_cast<int>(to.joints.size());
  for (const int node : nodes) {
    to.joints.push_back(node);
    to.inverse_bind.push_back(InverseOrIdentity(world[node]) * rest);
  }
  if (to.skeleton != kNone && !SkeletonOf(scene).IsUnder(nodes.front(), to.skeleton)) to.skeleton = kNone;
  return first;
}

void SetWeights(int vertex, std::span<SlotWeight> weights, VertexSet& set) {
  if (set.influences.width < kWidth) Widen(set);
  std::ranges::sort(weights, {}, [](const SlotWeight& entry) { return std::pair(-entry.weight, entry.slot); });
  Influences& influences = set.influences;
  for (size_t i = 0; i < influences.width; ++i) {
    const SlotWeight entry = i < weights.size() ? weights[i] : SlotWeight();
    influences.joints[i + static_cast<size_t>(vertex) * influences.width] = entry.slot;
    influences.weights[i + static_cast<size_t>(vertex) * influences.width] = static_cast<float>(entry.weight);
  }
}

void MoveVertices(std::span<const Transform> maps, int set, Mesh& mesh) {
  VertexSet& vertices = mesh.vertex_sets[set];
  Box box;
  for (const Vec3& p : vertices.positions) box.Add(p);
  const double size = box.Diagonal() + Length(box.Centre());
  std::vector<bool> moved(maps.size());
  for (int vertex = 0; vertex < maps.size(); ++vertex) {
    if (IsRounding(maps[vertex], vertices.positions[vertex], size)) continue;
    moved[vertex] = true;
    vertices.positions[vertex] = maps[vertex].Point(vertices.positions[vertex]);
    Turn(maps[vertex], vertex, /*offsets=*/false, vertices.attributes);
    for (MorphTarget& target : vertices.targets) Turn(maps[vertex], vertex, /*offsets=*/true, target.offsets);
    mesh.meshlets.reset();  // Their bounds no longer hold.
  }
  for (Primitive& primitive : mesh.primitives) {
    if (primitive.vertex_set != set) continue;
    const std::span<const int> corners = primitive.faces.Corners();
    for (size_t corner = 0; corner < corners.size(); ++corner) {
      if (moved[corners[corner]]) Turn(maps[corners[corner]], corner, /*offsets=*/false, primitive.corner_attributes);
    }
  }
}

}  // namespace vix::rig::grow

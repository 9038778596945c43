#include "kernel/rig/character.h"

#include <algorithm>
#include <utility>

#include "kernel/scene/placement.h"

namespace vix::rig {
namespace {

void OrderNodes(const Scene& scene, Skeleton& skeleton) {
  std::vector<int> waiting;
  for (int node = static_cast<int>(scene.nodes.size()) - 1; node >= 0; --node) {
    if (skeleton.parents[node] == kNone) waiting.push_back(node);
  }
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    skeleton.first[node] = static_cast<int>(skeleton.order.size());
    skeleton.order.push_back(node);
    waiting.insert(waiting.end(), scene.nodes[node].children.rbegin(), scene.nodes[node].children.rend());
  }
  for (int place = static_cast<int>(skeleton.order.size()) - 1; place >= 0; --place) {
    const int node = skeleton.order[place];
    const std::vector<int>& children = scene.nodes[node].children;
    skeleton.after[node] = children.empty() ? place + 1 : skeleton.after[children.back()];
  }
}

// Whether the skin holds the vertex. If not, the node does.
bool AddWeights(const Influences& influences, size_t vertex, const Skin* skin, int node, Character& character) {
  std::vector<BoneWeight>& all = character.weights;
  const int first = character.first_weight.back();
  double total = 0;
  for (size_t i = vertex * influences.width; skin != nullptr && i < (vertex + 1) * influences.width; ++i) {
    if (influences.weights[i] <= 0) continue;
    const int joint = skin->joints[influences.joints[i]];
    auto entry = std::ranges::find(all.begin() + first, all.end(), joint, &BoneWeight::node);
    if (entry == all.end()) entry = all.insert(entry, {.node = joint});
    entry->weight += influences.weights[i];
    total += influences.weights[i];
  }
  const std::span<BoneWeight> own = std::span(all).subspan(first);
  for (BoneWeight& entry : own) entry.weight = static_cast<float>(entry.weight / total);
  std::ranges::sort(own, {}, [](const BoneWeight& entry) { return std::pair(-entry.weight, entry.node); });
  if (total == 0) all.push_back({.node = node, .weight = 1});
  character.first_weight.push_back(static_cast<int>(all.size()));
  return total > 0;
}

void AddInstance(const Scene& scene, int node, Character& character) {
  const Node& instance = scene.nodes[node];
  const Mesh& mesh = scene.meshes[instance.mesh];
  const Skin* const skin = instance.skin == kNone ? nullptr : &scene.skins[instance.skin];
  const Placement placement = Place(scene, character.skeleton.world, node);
  TriangleMesh& all = character.mesh;
  const int base = static_cast<int>(all.positions.size());
  all.positions.insert(all.positions.end(), placement.positions.begin(), placement.positions.end());
  std::vector<bool> held;
  for (const VertexSet& set : mesh.vertex_sets) {
    for (size_t vertex = 0; vertex < set.positions.size(); ++vertex) {
      held.push_back(AddWeights(set.influences, vertex, skin, node, character));
    }
  }
  for (int index = 0; index < mesh.primitives.size(); ++index) {
    const Primitive& primitive = mesh.primitives[index];
    if (primitive.faces.Count() == 0) continue;
    Surface surface{.node = node,
                    .mesh = instance.mesh,
                    .primitive = index,
                    .material = primitive.material,
                    .mirrored = placement.mirrored,
                    .first_face = static_cast<int>(all.faces.size()),
                    .face_count = primitive.faces.TriangleCount(),
                    .first_vertex = base + placement.first_vertex[primitive.vertex_set]};
    for (std::array<int, 3> face : Triangulate(primitive.faces, mesh.vertex_sets[primitive.vertex_set].positions)) {
      for (int& corner : face) corner = surface.first_vertex + primitive.faces.Corners()[corner];
      if (placement.mirrored) std::swap(face[1], face[2]);
      surface.skinned = surface.skinned || held[face[0] - base];
      all.faces.push_back(face);
    }
    all.regions.resize(all.faces.size(), static_cast<int>(character.surfaces.size()));
    character.surfaces.push_back(surface);
  }
}

}  // namespace

Skeleton SkeletonOf(const Scene& scene) {
  const size_t count = scene.nodes.size();
  Skeleton skeleton{.parents = std::vector<int>(count, kNone),
                    .world = WorldTransforms(scene),
                    .joints = std::vector<bool>(count),
                    .first = std::vector<int>(count),
                    .after = std::vector<int>(count)};
  for (int node = 0; node < count; ++node) {
    for (const int child : scene.nodes[node].children) skeleton.parents[child] = node;
  }
  for (const Skin& skin : scene.skins) {
    for (const int joint : skin.joints) skeleton.joints[joint] = true;
  }
  OrderNodes(scene, skeleton);
  return skeleton;
}

std::vector<std::optional<Role>> InheritedRoles(const Skeleton& skeleton, const RoleMap& roles) {
  std::vector<std::optional<Role>> inherited(skeleton.parents.size());
  for (const Role role : kAllRoles) {
    if (roles.Has(role)) inherited[roles[role]] = role;
  }
  for (const int node : skeleton.order) {
    if (!inherited[node] && skeleton.parents[node] != kNone) inherited[node] = inherited[skeleton.parents[node]];
  }
  return inherited;
}

bool Character::HasSkeleton() const { return std::ranges::count(skeleton.joints, true) > 0; }

Character CharacterOf(const Scene& scene) {
  Character character{.skeleton = SkeletonOf(scene)};
  for (const int node : Instances(scene)) AddInstance(scene, node, character);
  return character;
}

}  // namespace vix::rig

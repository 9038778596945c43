#include "worker/formats/gltf/write/hierarchy.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernel/base/disjoint_sets.h"
#include "kernel/scene/decompose.h"
#include "worker/formats/gltf/gltf_schema.h"

namespace vix::gltf {
namespace {

// Whether a loader that takes the matrix apart in floats gets it back, as the Khronos validator demands.
bool IsSafeAsMatrix(const Transform& transform) {
  // The validator's tolerance is an absolute 5e-5, and its determinant is a float's.
  constexpr double kLargest = 16, kSmallest = 1e-6, kSlack = 5e-6;
  const auto [least, most] = std::minmax({Length(transform.x), Length(transform.y), Length(transform.z)});
  return least >= kSmallest && most <= kLargest && std::max(most, 1.0) * Shear(transform) <= kSlack;
}

int Append(Node node, Hierarchy& h) {
  h.nodes.push_back(std::move(node));
  return static_cast<int>(h.nodes.size()) - 1;
}

int AppendChild(int parent, Node node, Hierarchy& h) {
  const int child = Append(std::move(node), h);
  h.nodes[parent].children.push_back(child);
  return child;
}

bool IsInstance(const Node& node) { return node.annex.json == kInstanceAnnex; }

// The children that the reader made of the node's instances, unless a later step has made them differ.
std::vector<int> FoldableInstances(const Scene& scene, const Node& parent) {
  std::vector<int> instances;
  std::ranges::copy_if(parent.children, std::back_inserter(instances),
                       [&](int i) { return IsInstance(scene.nodes[i]); });
  const bool alike = std::ranges::all_of(instances, [&](int i) {
    const Node& node = scene.nodes[i];
    return node.mesh == scene.nodes[instances[0]].mesh && node.parts && node.children.empty() &&
           node.lower_levels.empty();
  });
  return alike && parent.mesh == kNone ? instances : std::vector<int>();
}

Hierarchy FoldInstances(const Scene& scene, std::set<std::string>& notes) {
  Hierarchy h{.roots = scene.roots, .skins = scene.skins, .number = std::vector<int>(scene.nodes.size())};
  for (const Node& node : scene.nodes) {
    for (const int instance : FoldableInstances(scene, node)) h.number[instance] = kNone;
  }
  for (size_t i = 0; i < scene.nodes.size(); ++i) {
    if (h.number[i] == kNone) continue;
    h.number[i] = Append(scene.nodes[i], h);
    if (!IsInstance(scene.nodes[i])) continue;
    h.nodes.back().annex = {};
    notes.insert("The instances of EXT_mesh_gpu_instancing became nodes, which can hold their levels of detail.");
  }
  const auto renumber = [&](int& node) { node = h.number[node]; };
  for (int i = 0; i < h.nodes.size(); ++i) {
    Node& node = h.nodes[i];
    for (int& child : node.children) {
      if (const Node& instance = scene.nodes[child]; h.number[child] == kNone) {
        h.instances[i].push_back(*instance.parts);
        node.mesh = instance.mesh;
      }
      renumber(child);
    }
    std::erase(node.children, kNone);
    for (LowerLevel& level : node.lower_levels) renumber(level.node);
  }
  std::ranges::for_each(h.roots, renumber);
  for (Skin& skin : h.skins) {
    std::ranges::for_each(skin.joints, renumber);
    if (skin.skeleton != kNone) renumber(skin.skeleton);
  }
  return h;
}

std::vector<bool> Animated(const Scene& scene, const Hierarchy& h) {
  std::vector<bool> animated(h.nodes.size());
  for (const Clip& clip : scene.clips) {
    for (const Track& track : clip.tracks) {
      if (track.node != kNone) animated[h.number[track.node]] = true;
    }
  }
  return animated;
}

// A node moves its mesh back from the origin, unless more than the mesh depends on its transform. Then a child does.
void MoveToOrigins(std::span<const Vec3> origins, std::vector<bool> driven, Hierarchy& h) {
  for (const Skin& skin : h.skins) {
    for (const int joint : skin.joints) driven[joint] = true;
  }
  for (int i = 0; i < driven.size(); ++i) {
    Node& node = h.nodes[i];
    if (node.mesh == kNone || origins[node.mesh] == Vec3()) continue;
    const Vec3 origin = origins[node.mesh];
    if (const auto instances = h.instances.find(i); instances != h.instances.end()) {
      for (TransformParts& parts : instances->second) {
        parts.translation = Transform::FromParts(parts.translation, parts.rotation, parts.scale).Point(origin);
      }
    } else if (driven[i] || !node.children.empty() || !node.annex.Empty()) {
      Node holder{.name = node.name, .mesh = std::exchange(node.mesh, kNone)};
      holder.SetParts({.translation = origin});
      AppendChild(i, std::move(holder), h);
    } else {
      if (node.transform == Transform()) node.parts.emplace();
      node.transform.origin = node.transform.Point(origin);
      if (node.parts) node.parts->translation = node.transform.origin;
    }
  }
}

bool HasUnweightedVertex(const VertexSet& set) {
  const auto& [width, joints, weights] = set.influences;
  if (width == 0) return !set.positions.empty();
  for (auto vertex = weights.begin(); vertex != weights.end(); vertex += width) {
    if (std::none_of(vertex, vertex + width, [](float weight) { return weight > 0; })) return true;
  }
  return false;
}

// A vertex that no joint holds follows its node. In glTF only a joint can move it, so the node gains one.
void AddSpareJoints(const Scene& scene, Hierarchy& h) {
  std::vector<bool> weighted, loose;
  for (const Mesh& mesh : scene.meshes) {
    const auto& sets = mesh.vertex_sets;
    weighted.push_back(std::ranges::any_of(sets, [](const VertexSet& set) { return set.influences.width > 0; }));
    loose.push_back(weighted.back() && std::ranges::any_of(sets, HasUnweightedVertex));
  }
  h.spare_joints.assign(scene.meshes.size(), kNone);
  // A lower level is in no tree, so its joint hangs from the node that it stands in for.
  std::vector<int> holder(h.nodes.size());
  std::iota(holder.begin(), holder.end(), 0);
  for (int i = 0; i < holder.size(); ++i) {
    Node& node = h.nodes[i];
    if (node.mesh == kNone || !weighted[node.mesh]) node.skin = kNone;
    for (const LowerLevel& level : node.lower_levels) holder[level.node] = i;
  }
  for (int i = 0; i < holder.size(); ++i) {
    const int mesh = h.nodes[i].mesh, skin_index = h.nodes[i].skin;
    if (skin_index == kNone || !loose[mesh]) continue;
    Skin& skin = h.skins[skin_index];
    if (h.spare_joints[mesh] == kNone) h.spare_joints[mesh] = static_cast<int>(skin.joints.size());
    while (skin.joints.size() <= h.spare_joints[mesh]) {
      skin.joints.push_back(AppendChild(holder[i], {.name = h.nodes[i].name + "_unweighted"}, h));
      skin.inverse_bind.emplace_back();
    }
  }
}

// A skin may name a node only once, and must name one.
void SeparateJoints(Hierarchy& h) {
  for (Skin& skin : h.skins) {
    std::set<int> seen;
    for (int& joint : skin.joints) {
      if (!seen.insert(joint).second) joint = AppendChild(joint, {.name = h.nodes[joint].name + "_again"}, h);
    }
    if (!skin.joints.empty()) continue;
    skin.joints = {Append({}, h)};
    skin.inverse_bind = {Transform()};
  }
}

// A sheared node keeps the first turn, and a new parent takes the rest. Its place in the world stays as it was.
void RemoveShear(const std::vector<bool>& animated, Hierarchy& h, std::set<std::string>& notes) {
  std::vector<int> stand_in(h.nodes.size());
  std::iota(stand_in.begin(), stand_in.end(), 0);
  std::vector<bool> lower(h.nodes.size());
  for (const Node& node : h.nodes) {
    for (const LowerLevel& level : node.lower_levels) lower[level.node] = true;
  }
  for (int i = 0; i < stand_in.size(); ++i) {
    Node& node = h.nodes[i];
    if (node.parts || (IsSafeAsMatrix(node.transform) && !animated[i])) continue;
    const Decomposition split = Decompose(node.transform);
    node.SetParts(split.first_turn ? TransformParts{.rotation = *split.first_turn} : split.parts);
    // A lower level takes the place of a node with the same transform, under that one's new parent.
    if (!split.first_turn || lower[i]) continue;
    Node parent{.name = node.name + "_shear", .children = {i}};
    parent.SetParts(split.parts);
    stand_in[i] = Append(std::move(parent), h);
    notes.insert("A glTF node cannot shear, so each that did was given a parent that shares its transform.");
  }
  for (size_t i = 0; i < stand_in.size(); ++i) {
    for (int& child : h.nodes[i].children) child = stand_in[child];
  }
  for (int& root : h.roots) root = stand_in[root];
}

// Each node's top, and its place in a depth-first walk, where those below it run up to `end`.
struct Walk {
  std::vector<int> top, begin, end;
};

Walk WalkTrees(const std::vector<Node>& nodes) {
  Walk walk{std::vector<int>(nodes.size()), std::vector<int>(nodes.size()), std::vector<int>(nodes.size())};
  std::vector<bool> is_child(nodes.size());
  for (const Node& node : nodes) {
    for (const int child : node.children) is_child[child] = true;
  }
  std::vector<int> order, stack;
  for (int top = 0; top < nodes.size(); ++top) {
    if (!is_child[top]) stack.push_back(top);
    while (!stack.empty()) {
      const int node = stack.back();
      stack.pop_back();
      walk.top[node] = top;
      walk.begin[node] = static_cast<int>(order.size());
      order.push_back(node);
      stack.insert(stack.end(), nodes[node].children.begin(), nodes[node].children.end());
    }
  }
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    // The first child is walked last.
    const std::vector<int>& children = nodes[*node].children;
    walk.end[*node] = children.empty() ? walk.begin[*node] + 1 : walk.end[children.front()];
  }
  return walk;
}

// The joints of a skin must be in one tree.
void JoinSkeletons(Hierarchy& h) {
  const std::vector<int> top = WalkTrees(h.nodes).top;
  DisjointSets joined(top.size());
  for (const Skin& skin : h.skins) {
    for (const int joint : skin.joints) joined.Join(top[joint], top[skin.joints.front()]);
  }
  std::vector<int> new_root(top.size(), kNone);
  for (int node = 0; node < top.size(); ++node) {
    const int first = joined.Find(node);
    if (first == node) continue;
    if (new_root[first] == kNone) new_root[first] = Append({.name = "skeleton", .children = {first}}, h);
    h.nodes[new_root[node] = new_root[first]].children.push_back(node);
  }
  std::set<int> listed;
  for (int& root : h.roots) root = new_root[root] == kNone ? root : new_root[root];
  std::erase_if(h.roots, [&](int root) { return !listed.insert(root).second; });
}

void ForgetFalseSkeletons(const Walk& walk, Hierarchy& h) {
  for (Skin& skin : h.skins) {
    const auto below = [&](int joint) {
      return walk.begin[joint] >= walk.begin[skin.skeleton] && walk.begin[joint] < walk.end[skin.skeleton];
    };
    if (skin.skeleton != kNone && !std::ranges::all_of(skin.joints, below)) skin.skeleton = kNone;
  }
}

}  // namespace

Hierarchy PlanHierarchy(const Scene& scene, std::span<const Vec3> origins, std::set<std::string>& notes) {
  Hierarchy h = FoldInstances(scene, notes);
  MoveToOrigins(origins, Animated(scene, h), h);
  AddSpareJoints(scene, h);
  SeparateJoints(h);
  RemoveShear(Animated(scene, h), h, notes);
  JoinSkeletons(h);
  Walk walk = WalkTrees(h.nodes);
  ForgetFalseSkeletons(walk, h);
  h.top = std::move(walk.top);
  return h;
}

}  // namespace vix::gltf

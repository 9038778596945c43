#include "kernel/scene/placement.h"

#include "kernel/base/parallel.h"

namespace vix {
namespace {

// From the mesh's space to the world's, through each joint.
std::vector<Transform> JointTransforms(const Skin& skin, std::span<const Transform> world) {
  std::vector<Transform> joints(skin.joints.size());
  for (int i = 0; i < joints.size(); ++i) joints[i] = world[skin.joints[i]] * skin.inverse_bind[i];
  return joints;
}

// Linear blend skinning. A vertex that no joint holds follows the node.
Vec3 Skinned(const Vec3& position, const Influences& influences, size_t vertex, std::span<const Transform> joints,
             const Transform& node) {
  Vec3 sum;
  double total = 0;
  for (size_t i = vertex * influences.width; i < (vertex + 1) * influences.width; ++i) {
    const double weight = influences.weights[i];
    if (weight <= 0) continue;
    sum += weight * joints[influences.joints[i]].Point(position);
    total += weight;
  }
  return total > 0 ? sum / total : node.Point(position);
}

void AddShapes(std::span<const MorphTarget> targets, std::span<const double> weights, std::span<Vec3> positions) {
  for (size_t target = 0; target < std::min(targets.size(), weights.size()); ++target) {
    const Attribute* const offsets = FindAttribute(targets[target].offsets, kPositions);
    if (offsets == nullptr || weights[target] == 0) continue;
    for (size_t i = 0; i < positions.size(); ++i) {
      const float* const offset = &offsets->values[3 * i];
      positions[i] += weights[target] * Vec3{offset[0], offset[1], offset[2]};
    }
  }
}

}  // namespace

Placement Place(const Scene& scene, std::span<const Transform> world, int node) {
  const Node& instance = scene.nodes[node];
  const Transform& transform = world[node];
  const std::vector<Transform> joints =
      instance.skin == kNone ? std::vector<Transform>() : JointTransforms(scene.skins[instance.skin], world);

  Placement placement{.mirrored = (joints.empty() ? transform : joints.front()).Mirrors()};
  const Mesh& mesh = scene.meshes[instance.mesh];
  for (const VertexSet& set : mesh.vertex_sets) {
    const size_t first = placement.positions.size();
    placement.first_vertex.push_back(static_cast<int>(first));
    placement.positions.insert(placement.positions.end(), set.positions.begin(), set.positions.end());
    const std::span<Vec3> placed = std::span(placement.positions).subspan(first);
    AddShapes(set.targets, instance.morph_weights.empty() ? mesh.morph_weights : instance.morph_weights, placed);
    if (!joints.empty()) {
      ParallelFor(placed.size(), [&](int i) { placed[i] = Skinned(placed[i], set.influences, i, joints, transform); });
    } else if (transform != Transform()) {
      for (Vec3& position : placed) position = transform.Point(position);
    }
  }
  return placement;
}

}  // namespace vix

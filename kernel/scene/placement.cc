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
Vec3 Skinned(const VertexSet& set, size_t vertex, std::span<const Transform> joints, const Transform& node) {
  const Influences& influences = set.influences;
  Vec3 sum;
  double total = 0;
  for (size_t i = vertex * influences.width; i < (vertex + 1) * influences.width; ++i) {
    const double weight = influences.weights[i];
    if (weight <= 0) continue;
    sum += weight * joints[influences.joints[i]].Point(set.positions[vertex]);
    total += weight;
  }
  return total > 0 ? sum / total : node.Point(set.positions[vertex]);
}

}  // namespace

Placement Place(const Scene& scene, std::span<const Transform> world, int node) {
  const Node& instance = scene.nodes[node];
  const Transform& transform = world[node];
  const std::vector<Transform> joints =
      instance.skin == kNone ? std::vector<Transform>() : JointTransforms(scene.skins[instance.skin], world);

  Placement placement{.mirrored = (joints.empty() ? transform : joints.front()).Mirrors()};
  for (const VertexSet& set : scene.meshes[instance.mesh].vertex_sets) {
    const size_t first = placement.positions.size();
    placement.first_vertex.push_back(static_cast<int>(first));
    placement.positions.insert(placement.positions.end(), set.positions.begin(), set.positions.end());
    const std::span<Vec3> placed = std::span(placement.positions).subspan(first);
    if (!joints.empty()) {
      ParallelFor(placed.size(), [&](int i) { placed[i] = Skinned(set, i, joints, transform); });
    } else if (transform != Transform()) {
      for (Vec3& position : placed) position = transform.Point(position);
    }
  }
  return placement;
}

}  // namespace vix

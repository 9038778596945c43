#include "worker/formats/obj/placed_normals.h"

#include "kernel/base/parallel.h"

namespace vix {
namespace {

Vec3 RowOf(const Attribute& attribute, size_t row) {
  const float* const values = &attribute.values[row * attribute.width];
  return {values[0], values[1], values[2]};
}

// The cofactors are the inverse transpose times the determinant, and exist where a transform is flat too.
Vec3 Turned(const Vec3& normal, const Transform& t) {
  const Vec3 turned = normal.x * Cross(t.y, t.z) + normal.y * Cross(t.z, t.x) + normal.z * Cross(t.x, t.y);
  return t.Mirrors() ? -turned : turned;
}

}  // namespace

NormalPlacer::NormalPlacer(const Scene& scene, std::span<const Transform> world, int node) : transform_(world[node]) {
  const Node& instance = scene.nodes[node];
  morph_weights_ = instance.morph_weights.empty() ? scene.meshes[instance.mesh].morph_weights : instance.morph_weights;
  if (instance.skin == kNone) return;
  const Skin& skin = scene.skins[instance.skin];
  for (size_t i = 0; i < skin.joints.size(); ++i) joints_.push_back(world[skin.joints[i]] * skin.inverse_bind[i]);
}

Transform NormalPlacer::TransformAt(const Influences& influences, size_t vertex) const {
  if (joints_.empty()) return transform_;
  Transform blend{{}, {}, {}};
  bool held = false;
  for (size_t i = vertex * influences.width; i < (vertex + 1) * influences.width; ++i) {
    const double weight = influences.weights[i];
    if (weight <= 0) continue;
    const Transform& joint = joints_[influences.joints[i]];
    blend = {blend.x + weight * joint.x, blend.y + weight * joint.y, blend.z + weight * joint.z};
    held = true;
  }
  return held ? blend : transform_;
}

std::vector<StoredNormal> NormalPlacer::Place(const VertexSet& set, const Attribute& normals,
                                              std::span<const int> corners) const {
  std::vector<std::pair<double, const Attribute*>> shapes;
  for (size_t i = 0; i < std::min(set.targets.size(), morph_weights_.size()); ++i) {
    const Attribute* offsets = FindAttribute(set.targets[i].offsets, kNormals);
    if (offsets != nullptr && morph_weights_[i] != 0) shapes.emplace_back(morph_weights_[i], offsets);
  }
  const bool moved = !shapes.empty() || !joints_.empty() || transform_ != Transform{.origin = transform_.origin};

  std::vector<StoredNormal> placed(normals.values.size() / normals.width);
  ParallelFor(
      placed.size(),
      [&](size_t i) {
        const size_t vertex = corners.empty() ? i : corners[i];
        Vec3 normal = RowOf(normals, i);
        for (const auto& [weight, offsets] : shapes) normal += weight * RowOf(*offsets, vertex);
        placed[i] = moved ? UnitOrAny(Turned(normal, TransformAt(set.influences, vertex))) : UnitOrZero(normal);
      },
      4096);
  return placed;
}

}  // namespace vix

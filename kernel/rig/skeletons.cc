#include "kernel/rig/skeletons.h"

#include "kernel/base/disjoint_sets.h"

namespace vix::rig {

std::vector<int> SkeletonNumbers(const Scene& scene, const Skeleton& skeleton) {
  const int count = static_cast<int>(scene.nodes.size());
  DisjointSets sets(count);
  std::vector<bool> inside = skeleton.joints;
  for (const Skin& skin : scene.skins) {
    for (const int joint : skin.joints) sets.Join(joint, skin.joints.front());
  }
  for (const int node : skeleton.order) {
    const int parent = skeleton.parents[node];
    if (parent == kNone || !inside[parent]) continue;
    inside[node] = true;
    sets.Join(node, parent);
  }
  std::vector<int> numbers(count, kNone);
  for (int node = 0; node < count; ++node) {
    if (inside[node]) numbers[node] = sets.Find(node);
  }
  return numbers;
}

std::vector<bool> OfOtherBodies(const Scene& scene, const Skeleton& skeleton, const RoleMap& roles) {
  const std::vector<int> numbers = SkeletonNumbers(scene, skeleton);
  std::vector<int> joints(numbers.size());
  for (const int node : skeleton.order) {
    if (skeleton.joints[node]) ++joints[numbers[node]];
  }
  bool any = false;
  for (const Role role : kAllRoles) {
    if (!roles.Has(role) || numbers[roles[role]] == kNone) continue;
    joints[numbers[roles[role]]] = 0;
    any = true;
  }
  std::vector<bool> others(numbers.size());
  for (const int node : skeleton.order) {
    others[node] = any && numbers[node] != kNone && joints[numbers[node]] >= kFewestJointsOfBody;
  }
  return others;
}

}  // namespace vix::rig

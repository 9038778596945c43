#include "worker/jobs/rig/role_doubts.h"

#include <algorithm>
#include <set>

#include "worker/formats/wording.h"

namespace vix::rig {
namespace {

// Whether it hangs from the other side's limb, or its pair lies the other way round from the legs or the arms.
bool IsOnOtherSide(const Skeleton& skeleton, const RoleMap& roles, Role role) {
  using enum Role;
  const std::optional<Side> side = SideOf(role);
  if (!side) return false;
  const auto holds = [&](Role other) {
    return roles.Has(other) && SideOf(other) && SideOf(other) != side && skeleton.IsUnder(roles[role], roles[other]);
  };
  if (std::ranges::any_of(kAllRoles, holds)) return true;
  const auto across = [&](Role left) {
    const Role right = OnSide(left, Side::kRight);
    return roles.Has(left) && roles.Has(right) ? skeleton.At(roles[left]) - skeleton.At(roles[right]) : Vec3();
  };
  const Role left = OnSide(role, Side::kLeft);
  if (left != kLeftUpperArm && left != kLeftUpperLeg && left != kLeftEye) return false;
  return Dot(across(left), across(left == kLeftUpperLeg ? kLeftUpperArm : kLeftUpperLeg)) < 0;
}

}  // namespace

void DoubtCorrections(const Scene& scene, const Character& character, const RoleMap& roles,
                      std::vector<std::string>& warnings) {
  const Skeleton& skeleton = character.skeleton;
  // A node that no skin lists still moves the joints below it, and a rigid mesh.
  const auto moves = [&](int node) {
    return skeleton.joints[node] || (scene.nodes[node].mesh != kNone && scene.nodes[node].skin == kNone);
  };
  std::set<std::string> idle, crossed;
  for (const Role role : kAllRoles) {
    if (!roles.Has(role) || roles.By(role) != Evidence::kUser) continue;
    if (character.HasSkeleton() && std::ranges::none_of(skeleton.Branch(roles[role]), moves))
      idle.emplace(NameOf(role));
    if (IsOnOtherSide(skeleton, roles, role)) crossed.emplace(NameOf(role));
  }
  WarnOf("These corrected roles are on nodes that are no joints, so turning them moves nothing", idle, warnings);
  WarnOf("These corrected roles are on the body's other side, so left and right may be swapped", crossed, warnings);
}

}  // namespace vix::rig

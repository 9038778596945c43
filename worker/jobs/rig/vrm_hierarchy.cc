#include "worker/jobs/rig/vrm_hierarchy.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_format.h"
#include "kernel/rig/loose_bones.h"
#include "kernel/rig/motion/rehang.h"
#include "worker/formats/wording.h"

namespace vix::rig {
namespace {

using enum Role;

// An avatar program turns the body about its hips, so a root on the ground won't do.
void RaiseHips(const Scene& scene, const Skeleton& skeleton, RoleMap& roles, std::vector<std::string>& warnings) {
  constexpr double kNear = 0.25;  // Of the way from the hips to a foot.
  const int hips = roles[kHips];
  int fork = hips;
  for (const Role role : {kSpine, kLeftUpperLeg, kRightUpperLeg}) {
    while (fork != kNone && !skeleton.IsUnder(roles[role], fork)) fork = skeleton.parents[fork];
  }
  if (fork == kNone || roles.RoleOf(fork) || !skeleton.joints[fork] || roles.By(kHips) == Evidence::kUser) return;
  const Vec3& at = skeleton.At(hips);
  if (Distance(at, skeleton.At(fork)) > kNear * Distance(at, skeleton.At(roles[kLeftFoot]))) return;
  roles.Set(kHips, fork, Evidence::kShape);
  warnings.push_back(absl::StrFormat("A .vrm needs hips that carry the legs and the spine, so they are '%s', not '%s'.",
                                     ValidUtf8(scene.nodes[fork].name), ValidUtf8(scene.nodes[hips].name)));
}

bool LeadsToRequired(Role role) {
  return IsRequired(role) || role == kChest || role == kUpperChest || role == kNeck ||
         OnSide(role, Side::kLeft) == kLeftShoulder;
}

}  // namespace

absl::Status FitHierarchyToVrm(Scene& scene, Survey& survey, std::vector<std::string>& warnings) {
  RoleMap& roles = survey.sidecar.roles;
  if (std::ranges::any_of(kAllRoles, [&](Role role) { return IsRequired(role) && !roles.Has(role); })) {
    return absl::OkStatus();  // MakeAvatar() says which.
  }
  Skeleton skeleton = survey.character.skeleton;
  RaiseHips(scene, skeleton, roles, warnings);
  std::set<std::string> moved;
  const auto rehang = [&](int node, Role under) {
    if (skeleton.IsUnder(node, roles[under])) return absl::OkStatus();
    absl::Status status = Rehang(scene, node, roles[under]);
    if (status.ok()) moved.insert(scene.nodes[node].name);
    skeleton = SkeletonOf(scene);
    return status;
  };
  RoleMap fitted = roles;
  for (const Role role : kAllRoles) {
    if (!roles.Has(role) || !LeadsToRequired(role) || role == kHips) continue;
    const Role above = *fitted.Above(role);
    const absl::Status status = rehang(roles[role], above);
    if (!status.ok() && IsRequired(role)) {
      return absl::FailedPreconditionError(
          absl::StrFormat("A .vrm needs %s below %s. This rig has it elsewhere, and it can't be moved, as %s. Write a "
                          ".glb.",
                          NameOf(role), NameOf(above), status.message()));
    }
    if (!status.ok()) fitted.Set(role, kNone, Evidence::kUnknown);
  }
  if (!moved.empty()) Resurvey(scene, survey);

  // Skin on a bone under no role would stay behind. Each move samples the clips anew, so their number is bounded.
  constexpr size_t kMostBones = 256;
  const std::vector<std::optional<Role>> inherited = InheritedRoles(skeleton, roles);
  std::vector<LooseBone> loose = LooseBones(scene, survey.character, roles);
  std::erase_if(loose, [&](const LooseBone& bone) { return inherited[bone.node].has_value(); });
  std::set<std::string> stuck;
  for (size_t i = 0; i < loose.size(); ++i) {
    if (i >= kMostBones || !rehang(loose[i].node, loose[i].lies_at).ok()) stuck.insert(scene.nodes[loose[i].node].name);
  }
  if (!loose.empty()) Resurvey(scene, survey);
  WarnOf("For the .vrm, these bones now hang from the role above them, and rest and move as before", moved, warnings);
  WarnOf("These bones move skin and are under no role, so an avatar program will leave them behind", stuck, warnings);
  return absl::OkStatus();
}

}  // namespace vix::rig

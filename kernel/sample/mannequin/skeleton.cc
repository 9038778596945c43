#include "kernel/sample/mannequin/skeleton.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace vix::mannequin {
namespace {

using enum rig::Role;

std::string UnrealName(rig::Role role) {
  constexpr std::array kMiddle = {"pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head"};
  constexpr std::array kLimbs = {"thigh", "calf", "foot", "ball", "clavicle", "upperarm", "lowerarm", "hand"};
  constexpr std::array kFingers = {"thumb", "index", "middle", "ring", "pinky"};
  if (!rig::SideOf(role)) return kMiddle[Bone(role)];
  const char* side = rig::SideOf(role) == rig::Side::kLeft ? "_l" : "_r";
  const int left = Bone(rig::OnSide(role, rig::Side::kLeft)), digit = left - Bone(kLeftThumbMetacarpal);
  if (digit < 0) return absl::StrCat(kLimbs[left - Bone(kLeftUpperLeg)], side);
  return absl::StrCat(kFingers[digit / 3], "_0", digit % 3 + 1, side);
}

}  // namespace

std::array<int, kBoneCount> AddSkeleton(const std::array<Vec3, kBoneCount>& joints, bool tail, Mannequin& mannequin) {
  Scene& scene = mannequin.scene;
  Skin skin{.name = "Skeleton", .skeleton = 0};
  const auto add = [&](std::string name, int parent, const Vec3& place) {
    const int node = static_cast<int>(scene.nodes.size());
    scene.nodes.push_back({.name = std::move(name)});
    scene.nodes[node].SetParts({.translation = parent == kNone ? place : place + skin.inverse_bind[parent].origin});
    (parent == kNone ? scene.roots : scene.nodes[parent].children).push_back(node);
    skin.joints.push_back(node);
    skin.inverse_bind.push_back({.origin = Vec3() - place});
    return node;
  };
  std::array<int, kBoneCount> nodes{};
  nodes.fill(kNone);
  const int root = add("root", kNone, {});
  for (const rig::Role role : rig::kAllRoles) {
    if (role == kJaw || role == kLeftEye || role == kRightEye) continue;
    Vec3 place = joints[Bone(rig::OnSide(role, rig::Side::kLeft))];
    if (rig::SideOf(role) == rig::Side::kRight) place.x = -place.x;
    const std::optional<rig::Role> parent = rig::ParentOf(role);
    nodes[Bone(role)] = add(UnrealName(role), parent ? nodes[Bone(*parent)] : root, place);
    mannequin.roles.Set(role, nodes[Bone(role)], rig::Evidence::kGrown);
  }
  for (int i = 0; tail && i < kTailBones; ++i) {
    const int bone = rig::kRoleCount + i;
    nodes[bone] = add(absl::StrCat("tail_0", i + 1), nodes[i == 0 ? Bone(kHips) : bone - 1], joints[bone]);
  }
  scene.skins.push_back(std::move(skin));
  return nodes;
}

}  // namespace vix::mannequin

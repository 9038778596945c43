#include "kernel/rig/role.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"

namespace vix::rig {
namespace {

constexpr int Number(Role role) { return static_cast<int>(role); }

constexpr int kRolesOnASide = Number(Role::kRightEye) - Number(Role::kLeftEye);

std::array<std::string, kRoleCount> MakeNames() {
  std::array<std::string, kRoleCount> names = {"hips", "spine", "chest", "upperChest", "neck", "head", "jaw"};
  int next = Number(Role::kLeftEye);
  for (const char* side : {"left", "right"}) {
    for (const char* part : {"Eye", "UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand",
                             "ThumbMetacarpal", "ThumbProximal", "ThumbDistal"}) {
      names[next++] = absl::StrCat(side, part);
    }
    for (const char* finger : {"Index", "Middle", "Ring", "Little"}) {
      for (const char* joint : {"Proximal", "Intermediate", "Distal"})
        names[next++] = absl::StrCat(side, finger, joint);
    }
  }
  return names;
}

}  // namespace

std::string_view NameOf(Role role) {
  static const std::array<std::string, kRoleCount> kNames = MakeNames();
  return kNames[Number(role)];
}

std::optional<Role> RoleNamed(std::string_view name) {
  for (const Role role : kAllRoles) {
    if (NameOf(role) == name) return role;
  }
  return std::nullopt;
}

bool IsRequired(Role role) {
  using enum Role;
  constexpr std::array kRequired = {kHips,     kSpine,        kHead,         kLeftUpperLeg, kLeftLowerLeg,
                                    kLeftFoot, kLeftUpperArm, kLeftLowerArm, kLeftHand};
  return std::ranges::count(kRequired, OnSide(role, Side::kLeft)) > 0;
}

std::optional<Role> ParentOf(Role role) {
  using enum Role;
  const Role left = OnSide(role, Side::kLeft);
  if (left == kHips) return std::nullopt;
  if (left == kLeftEye) return kHead;
  if (left == kLeftUpperLeg) return kHips;
  if (left == kLeftShoulder) return kUpperChest;
  const int in_hand = Number(left) - Number(kLeftThumbMetacarpal);
  if (in_hand >= 0 && in_hand % 3 == 0) return role == left ? kLeftHand : kRightHand;
  return static_cast<Role>(Number(role) - 1);
}

std::optional<Side> SideOf(Role role) {
  if (role < Role::kLeftEye) return std::nullopt;
  return role < Role::kRightEye ? Side::kLeft : Side::kRight;
}

Role OnSide(Role role, Side side) {
  if (SideOf(role).value_or(side) == side) return role;
  return static_cast<Role>(Number(role) + (side == Side::kRight ? kRolesOnASide : -kRolesOnASide));
}

Role FingerRole(Side side, Finger finger, int joint) {
  return OnSide(static_cast<Role>(Number(Role::kLeftThumbMetacarpal) + 3 * static_cast<int>(finger) + joint), side);
}

std::optional<Role> RoleMap::RoleOf(int node) const {
  if (node == kNone) return std::nullopt;
  for (const Role role : kAllRoles) {
    if ((*this)[role] == node) return role;
  }
  return std::nullopt;
}

void RoleMap::Set(Role role, int node, Evidence by) {
  if (const std::optional<Role> other = RoleOf(node)) entries_[Number(*other)] = {};
  entries_[Number(role)] = {.node = node, .by = by};
}

std::optional<Role> RoleMap::Above(Role role) const {
  std::optional<Role> above = ParentOf(role);
  while (above && !Has(*above)) above = ParentOf(*above);
  return above;
}

}  // namespace vix::rig

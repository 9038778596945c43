// The bones of a humanoid, as VRM 1.0 lists them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "kernel/mesh/mesh.h"

namespace vix::rig {

// clang-format off
enum class Role : uint8_t {
  kHips, kSpine, kChest, kUpperChest, kNeck, kHead, kJaw,

  kLeftEye, kLeftUpperLeg, kLeftLowerLeg, kLeftFoot, kLeftToes,
  kLeftShoulder, kLeftUpperArm, kLeftLowerArm, kLeftHand,
  kLeftThumbMetacarpal, kLeftThumbProximal, kLeftThumbDistal,
  kLeftIndexProximal, kLeftIndexIntermediate, kLeftIndexDistal,
  kLeftMiddleProximal, kLeftMiddleIntermediate, kLeftMiddleDistal,
  kLeftRingProximal, kLeftRingIntermediate, kLeftRingDistal,
  kLeftLittleProximal, kLeftLittleIntermediate, kLeftLittleDistal,

  kRightEye, kRightUpperLeg, kRightLowerLeg, kRightFoot, kRightToes,
  kRightShoulder, kRightUpperArm, kRightLowerArm, kRightHand,
  kRightThumbMetacarpal, kRightThumbProximal, kRightThumbDistal,
  kRightIndexProximal, kRightIndexIntermediate, kRightIndexDistal,
  kRightMiddleProximal, kRightMiddleIntermediate, kRightMiddleDistal,
  kRightRingProximal, kRightRingIntermediate, kRightRingDistal,
  kRightLittleProximal, kRightLittleIntermediate, kRightLittleDistal,
};
// clang-format on

inline constexpr int kRoleCount = static_cast<int>(Role::kRightLittleDistal) + 1;

// Each after its parent.
inline constexpr std::array<Role, kRoleCount> kAllRoles = [] {
  std::array<Role, kRoleCount> roles{};
  for (int i = 0; i < kRoleCount; ++i) roles[i] = static_cast<Role>(i);
  return roles;
}();

enum class Side : uint8_t { kLeft, kRight };  // The character's own.
inline constexpr std::array kSides = {Side::kLeft, Side::kRight};

enum class Finger : uint8_t { kThumb, kIndex, kMiddle, kRing, kLittle };
inline constexpr std::array kFingers = {Finger::kThumb, Finger::kIndex, Finger::kMiddle, Finger::kRing,
                                        Finger::kLittle};

std::string_view NameOf(Role role);  // "leftRingProximal".
std::optional<Role> RoleNamed(std::string_view name);

// One of the fifteen that VRM asks of every humanoid.
bool IsRequired(Role role);

// The role above it in a humanoid that has them all. The hips have none.
std::optional<Role> ParentOf(Role role);

std::optional<Side> SideOf(Role role);

// The same role on that side. A role in the middle stays as it is.
Role OnSide(Role role, Side side);

// `joint` is 0, 1 or 2, from the hand outward.
Role FingerRole(Side side, Finger finger, int joint);

// What an answer rests on.
enum class Evidence : uint8_t {
  kUnknown,
  kUser,    // A correction.
  kVrm,     // The file's own humanoid map or springs.
  kName,    // Of a bone, a material or a mesh.
  kBones,   // Those that move a surface.
  kFlags,   // Of a material.
  kShape,   // Of the skeleton or the surface.
  kColour,  // A guess.
  kGrown,   // Vix made it.
};

// The node that plays each role. No node plays two.
class RoleMap {
 public:
  int operator[](Role role) const { return entries_[static_cast<int>(role)].node; }  // Or kNone.
  bool Has(Role role) const { return (*this)[role] != kNone; }
  Evidence By(Role role) const { return entries_[static_cast<int>(role)].by; }
  std::optional<Role> RoleOf(int node) const;

  // Takes the node from any other role. kNone by a user says that the rig has no such bone.
  void Set(Role role, int node, Evidence by);

  // The nearest role above this one that a node plays.
  std::optional<Role> Above(Role role) const;

 private:
  struct Entry {
    int node = kNone;
    Evidence by = Evidence::kUnknown;
  };

  std::array<Entry, kRoleCount> entries_;
};

}  // namespace vix::rig

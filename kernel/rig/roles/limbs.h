// The four limbs, from which all other roles are found.
#pragma once

#include <array>
#include <optional>

#include "kernel/rig/roles/bones.h"

namespace vix::rig::roles {

// Upper arm, lower arm and hand, or upper leg, lower leg and foot. Any may be kNone.
using Limb = std::array<int, 3>;
inline constexpr Limb kNoLimb = {kNone, kNone, kNone};

// The left arm, the right arm, the left leg and the right leg: `limb ^ 1` is the other side's.
using Limbs = std::array<Limb, 4>;
inline constexpr Limbs kNoLimbs = {kNoLimb, kNoLimb, kNoLimb, kNoLimb};
inline constexpr int kArms = 0, kLegs = 2;

inline Role LimbRole(int limb, int joint) {
  const Role top = limb < kLegs ? Role::kLeftUpperArm : Role::kLeftUpperLeg;
  return OnSide(static_cast<Role>(static_cast<int>(top) + joint), kSides[limb % 2]);
}

inline bool IsWhole(const Limb& limb) { return std::ranges::count(limb, kNone) == 0; }

inline double LengthOf(const Bones& bones, const Limb& limb) {
  return bones.Apart(limb[0], limb[1]) + bones.Apart(limb[1], limb[2]);
}

Limbs LimbsByName(const Bones& bones);

// All twelve bones, or nothing if the skeleton is not a humanoid's.
std::optional<Limbs> LimbsByShape(const Bones& bones);

// A body's own directions, of unit length.
struct Stance {
  Vec3 hips, shoulders;  // Midway between the upper legs, and between the upper arms.
  Vec3 up, left;         // `left` points to the limbs that are listed as left.
  Vec3 forward;          // As the feet and knees have it. Zero if they don't tell.
  double torso = 0;      // From the hips to the shoulders.
  bool on_all_fours = false;

  double Level(const Vec3& point) const { return Dot(point - shoulders, up) / torso; }  // -1 at the hips.
  double Aside(const Vec3& point) const { return Dot(point - shoulders, left) / torso; }
  bool SidesAreSwapped() const { return Dot(Cross(up, forward), left) < 0; }
};

// Nothing unless the limbs are whole and the shoulders are apart from the hips.
std::optional<Stance> StanceOf(const Bones& bones, const Limbs& limbs);

}  // namespace vix::rig::roles

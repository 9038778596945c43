// The pose in which all humanoids agree, whatever pose they rest in: upright, legs straight down, feet ahead, arms
// straight out with the palms down and the elbows pointing back, fingers straight and side by side.
#pragma once

#include <array>

#include "kernel/rig/proportions.h"
#include "kernel/scene/quaternion.h"

namespace vix::rig {

inline constexpr Quaternion kNoTurn = {0, 0, 0, 1};

// A value for each role.
template <typename T>
class ByRole {
 public:
  ByRole() = default;
  explicit ByRole(const T& all) { values_.fill(all); }
  T& operator[](Role role) { return values_[static_cast<int>(role)]; }
  const T& operator[](Role role) const { return values_[static_cast<int>(role)]; }

 private:
  std::array<T, kRoleCount> values_{};
};

// Body space has x to the body's left, y up and z forward. These take directions and turns from it and to it.
Vec3 ToWorld(const BodyAxes& axes, const Vec3& direction);
Vec3 ToBody(const BodyAxes& axes, const Vec3& direction);
Quaternion ToWorld(const BodyAxes& axes, const Quaternion& turn);
Quaternion ToBody(const BodyAxes& axes, const Quaternion& turn);

// Along body space's x.
constexpr double Outward(Side side) { return side == Side::kLeft ? 1 : -1; }

// Takes `from` to the direction of `to`, and rolls about it to bring `from_side` nearest to `to_side`.
Quaternion TurnBetween(const Vec3& from, const Vec3& from_side, const Vec3& to, const Vec3& to_side);

// The part of the turn that is about the axis, from -pi to pi: the twist of a swing and a twist.
double RollOf(const Quaternion& turn, const Vec3& unit_axis);

// The role at the far end of an arm's, a leg's or a finger's bone.
constexpr Role Next(Role role) { return static_cast<Role>(static_cast<int>(role) + 1); }

// For each role, the turn in world space from rest to the T-pose. The trunk and the head stay as they rest, and so
// does the slope of the soles.
ByRole<Quaternion> TurnsToTPose(const Character& character, const RoleMap& roles, const BodyAxes& axes);

}  // namespace vix::rig

// How a character stands, and the sizes that a runtime needs. Lengths are in the scene's units.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "kernel/rig/surface_classes.h"

namespace vix::rig {

// Unit vectors in world space, at right angles, with left = up x forward unless the rig is a mirror image.
struct BodyAxes {
  Vec3 left{1, 0, 0}, up{0, 1, 0}, forward{0, 0, 1};
};

// From the hips, shoulders, head and feet, so they follow a body that is turned by any angle. An axis within a few
// degrees of one of the world's is that one. Fails to the world's axes without thighs or upper arms.
BodyAxes MeasureAxes(const Skeleton& skeleton, const RoleMap& roles);

struct Facing {
  Vec3 forward{0, 0, 1}, up{0, 1, 0};  // Axes of the world.
  Evidence by = Evidence::kUnknown;
};

// The quarter turn nearest to the direction from ankles to toes.
Facing MeasureFacing(const Character& character, const RoleMap& roles);

// Unit vectors in world space.
struct HandAxes {
  Vec3 along;       // From the wrist to the middle knuckle.
  Vec3 palm;        // Out of the palm.
  Vec3 curl;        // along x palm: a positive turn about it closes the fingers.
  Vec3 thumb_curl;  // A positive turn about it brings the thumb across the palm. Zero without a thumb.
  // (middle knuckle - wrist) x (thumb tip - middle knuckle), with the sign that agrees with `curl`.
  Vec3 thumb_normal;
};

// None for a hand without fingers.
std::optional<HandAxes> MeasureHand(const Character& character, const RoleMap& roles, Side side);

// Where the flesh that the bone moves ends, on the line from the joint before it.
Vec3 TipOf(const Character& character, int node);

// The unit vector from the role's joint to the next along its limb, or else to the end of its flesh.
Vec3 BoneDirection(const Character& character, const RoleMap& roles, Role role);

struct Proportions {
  std::optional<double> height;                     // Of the body, without hair and accessories.
  std::optional<double> shoulder_width;             // Between the upper arms' joints.
  std::array<std::optional<double>, 2> arm_reach;   // For each side, from the upper arm's joint to the wrist.
  std::array<std::optional<double>, 2> leg_length;  // From the thigh's joint to the ankle.
  std::array<std::optional<HandAxes>, 2> hands;
};

// The unit that gives a body of this height a size that one can have: metres, or else decimetres, centimetres or
// millimetres. Files that claim metres often hold one of the others.
double MetresPerUnit(double height);

Proportions MeasureProportions(const Character& character, const RoleMap& roles, std::span<const SurfaceLabel> labels,
                               const Vec3& up);

}  // namespace vix::rig

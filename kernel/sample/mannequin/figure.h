// A body's cage and joints, lofted from tables of sections. The tables are the man's, in centimetres.
#pragma once

#include <array>

#include "kernel/sample/mannequin/cage.h"
#include "kernel/sample/mannequin/physique.h"

namespace vix::mannequin {

inline constexpr double kHipHeight = 93;  // Of the man's hip joints.

struct Figure {
  Cage cage;
  std::array<Vec3, kBoneCount> joints;  // Of the middle and the left side.

  Vec3& Joint(rig::Role role) { return joints[Bone(role)]; }
  const Vec3& Joint(rig::Role role) const { return joints[Bone(role)]; }
};

// Builds that agree on having a tail have the same quads.
Figure Loft(const Physique& physique);

// Each grows from a loop of twelve vertices and a first joint that the figure already has.
void LoftArm(const Physique& physique, const Ring& socket, Figure& figure);
void LoftLeg(const Physique& physique, const Ring& socket, Figure& figure);

// Grows from the half ring at the top of the neck, and the head's joint.
void LoftHead(const Physique& physique, const Ring& neck, Figure& figure);

// Where the man's head has its joint.
inline constexpr Vec3 kHeadJoint{0, 162, -1};

// Takes a point of the man's head to another build's.
Vec3 OnHead(const Physique& physique, const Figure& figure, Vec3 point);

// The point in that direction on a curve between the unit circle (squareness 0) and the square round it (1).
Vec2 RoundedSquare(double degrees, double squareness);

// A cut through the trunk, the head or a leg.
struct Section {
  double front_y, front_z, back_y, back_z;
  double half_width;
  double lift = 0;  // Of its side, above the line from front to back.
  double squareness = 0;

  // The angle runs from the front, by +X, to the back.
  Vec3 At(double degrees) const;
};

}  // namespace vix::mannequin

// Posing the trunk, the head and the arms about a line of aim.
#pragma once

#include "kernel/fit/weapon/seat.h"

namespace vix::fit::hold {

constexpr rig::Side Other(rig::Side side) { return side == rig::Side::kLeft ? rig::Side::kRight : rig::Side::kLeft; }

// Unit vectors in world space.
struct AimFrame {
  Vec3 aim, up;          // At right angles.
  Vec3 inward;           // Level, at right angles to both, from the first hand's side to the other.
  Vec3 ahead, vertical;  // The aim without its pitch, and the body's up.
};

// `yaw` is to the body's left, and both are in radians.
AimFrame AimOf(const rig::BodyAxes& axes, rig::Side first, double yaw, double pitch);

// Twists the spine until the shoulders stand `blade` radians from square to the aim, the first hand's behind, and
// bends it by half of the pitch. The hips and legs stay.
void TurnTrunk(const AimFrame& frame, rig::Side first, double blade, rig::Puppet& puppet);

// In degrees.
struct HeadLay {
  double stoop = 0;  // Of the neck, forward. The head nods by a part of it.
  double tilt = 0;   // Toward the first hand's shoulder.
};

// Turns the head, which looks along the forward of `face` before the hold, to the aim.
void TurnHead(const rig::BodyAxes& face, const AimFrame& frame, const HeadLay& lay, rig::Puppet& puppet);

// Swings a collar bone forward.
void Protract(const AimFrame& frame, rig::Side side, double radians, rig::Puppet& puppet);

// Lowers an arm that is held out sideways, as in a T-pose. Any other is left as it is.
void RelaxArm(const AimFrame& frame, rig::Side side, rig::Puppet& puppet);

// Where the wrist is when the hand has its seat on the weapon.
inline Vec3 WristOn(const Placing& weapon, const HandShape& hand, const Seat& seat) {
  return weapon.Point(seat.placing.InFile(hand.wrist));
}

// Takes the hand to its seat. The elbow goes down and out, to where the wrist bends little and the arm clears `trunk`.
void PutHandOn(const Placing& weapon, const HandShape& hand, const Seat& seat, const AimFrame& frame, bool first_hand,
               const TriangleTree& trunk, rig::Puppet& puppet);

}  // namespace vix::fit::hold

// Closing a hand on what lies in its palm.
#pragma once

#include <vector>

#include "kernel/fit/weapon/seat.h"

namespace vix::fit::hold {

struct FingerBend {
  rig::Role role = rig::Role::kHips;
  double bend = 0;  // From straight, in radians. For the root of a thumb, from standing out of the palm.
};

// Straightens each finger and closes it about the hand's curl axis, joint by joint from the knuckle, until the skin of
// that joint's bone touches the weapon. The thumb goes round the other way. The puppet's hand is already on the weapon.
std::vector<FingerBend> CloseHand(const HandShape& hand, const Seat& seat, const Flesh& flesh,
                                  const PlacedWeapon& weapon, rig::Puppet& puppet);

bool IsOnTrigger(const HandShape& hand, const Digit& digit, GripStyle style);

}  // namespace vix::fit::hold

// Easing a closed finger out of the weapon, or onto it.
#pragma once

#include <span>

#include "kernel/fit/weapon/hand_shape.h"
#include "kernel/fit/weapon/placed_weapon.h"

namespace vix::fit::hold {

// One way in which a joint can still turn. Angles are in radians, from where the finger is.
struct Freedom {
  rig::Role role = rig::Role::kHips;
  Vec3 axis;  // In world space, as the finger is.
  double least = 0, most = 0;
  double turned = 0;
};

// Closing moves one rigid bone at a time, so it can leave the skin of the whole finger in the weapon or short of it.
// This turns the joints together, as little as will mend that. `freedoms` run from the hand outward. A finger that
// need not touch is only kept out.
void Settle(const Digit& digit, double finger_width, bool must_touch, const Flesh& flesh, const PlacedWeapon& weapon,
            std::span<Freedom> freedoms, rig::Puppet& puppet);

}  // namespace vix::fit::hold

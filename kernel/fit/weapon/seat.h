// Laying a handle in a palm.
#pragma once

#include "kernel/fit/weapon/anatomy.h"
#include "kernel/fit/weapon/hand_shape.h"
#include "kernel/fit/weapon/placed_weapon.h"

namespace vix::fit::hold {

enum class GripStyle : uint8_t {
  kTrigger,  // A gun's grip: three fingers round it, and the index along the side.
  kFist,     // A hilt, a shaft or an upright foregrip.
  kCradle,   // A handguard, from below.
};

struct Seat {
  GripStyle style = GripStyle::kFist;
  Placing placing;    // Of the weapon, in the hand before it moves.
  Vec3 axis;          // The handle's, there.
  SurfacePoint palm;  // The skin under the handle. Its face is the body's, or kNone for a hand without skin.
};

GripStyle StyleOf(const WeaponAnatomy& anatomy, const Handle& handle, bool first_hand);

// The handle crosses the palm at the slant of its style, and is lowered until its surface meets the skin. `scale` takes
// the weapon's units to the scene's.
Seat SeatIn(const HandShape& hand, const WeaponSurface& surface, const WeaponAnatomy& anatomy, const Handle& handle,
            GripStyle style, double scale);

}  // namespace vix::fit::hold

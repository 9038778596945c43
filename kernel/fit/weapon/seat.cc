#include "kernel/fit/weapon/seat.h"

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/base/rejection.h"

namespace vix::fit::hold {
namespace {

// How people hold each kind of handle. These are angles and shares of the hand, so they suit any hand.
struct Manner {
  double slant;  // Degrees from the row of knuckles, with the index's end further from the wrist.
  double roll;   // Degrees about the handle, positive where the fingers lead further round it.
  double place;  // Of the handle's middle, from the wrist (0) to the knuckles (1).
};

// `rake` is the handle's lean from upright, in degrees. A hand takes a raked grip more aslant, which spares the wrist.
Manner MannerOf(GripStyle style, double rake, bool two_hands) {
  // A long gun's grip is near the shoulder, so the forearm comes to it from below.
  const double least = two_hands ? 22 : 12;
  if (style == GripStyle::kTrigger) return {.slant = std::clamp(0.9 * rake, least, 46.0), .roll = 6, .place = 0.84};
  if (style == GripStyle::kCradle) return {.slant = 30, .roll = 15, .place = 0.78};
  return {.slant = 20, .roll = 0, .place = 0.88};
}

// A palm is hollow and soft: its rim gives way until its middle is this near, as a share of its length.
constexpr double kMostHollow = 0.04;

// In the weapon's file: where the fingers point as they reach past the handle.
Vec3 Heading(const HandShape& hand, const WeaponAnatomy& anatomy, const Vec3& axis, GripStyle style) {
  if (style == GripStyle::kCradle) return hand.Chirality() * Normalized(Cross(axis, anatomy.up));
  if (anatomy.kind == WeaponKind::kMelee) return Normalized(Rejected(-anatomy.up, axis));
  const bool upright = std::abs(Dot(axis, anatomy.forward)) < std::abs(Dot(axis, anatomy.up));
  // A wrist-stock slopes so far that its front is also its underside.
  return Normalized(Rejected(upright ? anatomy.forward : anatomy.forward - anatomy.up, axis));
}

// How far up the grip from its middle the fingers find room: to the trigger guard, or the gun's body.
std::optional<double> Headroom(const PlacedWeapon& weapon, const Vec3& centre, const Vec3& axis, const Vec3& heading,
                               const HandShape& hand) {
  const std::optional<double> front = weapon.Meets(centre, centre + hand.length * heading);
  if (!front) return std::nullopt;
  const Vec3 finger = centre + (*front + 0.6 * hand.finger_width) * heading;
  return weapon.Meets(finger, finger + hand.length * axis);
}

// How far the weapon must rise from the palm for the skin at `skin` to meet it from outside.
std::optional<double> Rise(const PlacedWeapon& weapon, const HandShape& hand, const Vec3& skin) {
  const double reach = 2.5 * hand.length;
  const std::optional<double> hit = weapon.Meets(skin - reach * hand.palm, skin + 0.5 * hand.length * hand.palm);
  return hit ? std::optional(reach - *hit) : std::nullopt;
}

// The weapon starts with the middle of its handle on the skin.
double RiseOntoPalm(const PlacedWeapon& weapon, const HandShape& hand, const Vec3& palm, const Vec3& axis) {
  std::optional<double> at_middle = Rise(weapon, hand, palm);
  if (at_middle && *at_middle < 0 && weapon.Contains(palm)) at_middle.reset();  // The ray went in by a hole.
  double rise = at_middle.value_or(-kInfinity);
  for (const double up : {-1.0, 0.0, 1.0}) {
    for (const double over : {-0.6, 0.0, 0.6}) {
      const auto skin = hand.PalmOver(palm + hand.finger_width * (up * axis + over * Cross(axis, hand.palm)));
      if (skin) rise = std::max(rise, Rise(weapon, hand, skin->position).value_or(-kInfinity));
    }
  }
  if (at_middle) return std::min(rise, *at_middle + kMostHollow * hand.length);
  return rise > -kInfinity ? rise : 0;
}

}  // namespace

GripStyle StyleOf(const WeaponAnatomy& anatomy, const Handle& handle, bool first_hand) {
  if (anatomy.kind == WeaponKind::kMelee) return GripStyle::kFist;
  if (first_hand) return GripStyle::kTrigger;
  const bool upright = std::abs(Dot(handle.axis, anatomy.forward)) < std::abs(Dot(handle.axis, anatomy.up));
  return upright ? GripStyle::kFist : GripStyle::kCradle;
}

Seat SeatIn(const HandShape& hand, const WeaponSurface& surface, const WeaponAnatomy& anatomy, const Handle& handle,
            GripStyle style, double scale) {
  const Manner manner = MannerOf(style, Degrees(Angle(handle.axis, anatomy.up)), anatomy.handguard.has_value());
  const Vec3 heading = Heading(hand, anatomy, handle.axis, style);
  const Vec3 facing = hand.Chirality() * Cross(heading, handle.axis);
  const Vec3 rolled = Cos(Radians(manner.roll)) * facing - Sin(Radians(manner.roll)) * heading;

  Seat seat{.style = style,
            .axis = Cos(Radians(manner.slant)) * hand.thumbward + Sin(Radians(manner.slant)) * hand.along};
  const Vec3 inside = hand.middle - (1 - manner.place) * hand.length * hand.along;
  seat.palm = hand.PalmOver(inside).value_or(SurfacePoint{.position = inside});
  if (seat.palm.face != kNone) seat.palm.face = hand.skin.mesh().Region(seat.palm.face);
  const Vec3& palm = seat.palm.position;

  PlacedWeapon weapon{surface, {.turn = rig::TurnBetween(handle.axis, rolled, seat.axis, hand.palm), .scale = scale}};
  weapon.placing = weapon.placing.With(handle.centre, palm);
  if (style == GripStyle::kTrigger) {
    // The middle finger goes just under the guard, which leaves the index at the trigger.
    const std::optional<double> room = Headroom(weapon, palm, seat.axis, Turned(weapon.placing.turn, heading), hand);
    const double under = 0.4 + 1.3 * Sin(Radians(manner.slant));  // A slanting finger climbs as it goes round.
    const double climb = room ? *room - under * hand.finger_width : 0.5 * hand.finger_width;
    weapon.placing.shift -= std::clamp(climb, -0.9 * hand.finger_width, 1.5 * hand.finger_width) * seat.axis;
  }
  weapon.placing.shift += RiseOntoPalm(weapon, hand, palm, seat.axis) * hand.palm;
  seat.placing = weapon.placing;
  return seat;
}

}  // namespace vix::fit::hold

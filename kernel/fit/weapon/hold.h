// A body holding a weapon: where the weapon is mounted, at what size, and the pose.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/fit/weapon/grasp.h"
#include "kernel/fit/weapon/reach.h"
#include "kernel/fit/weapon/stance.h"

namespace vix::fit {

struct HoldOptions {
  double real_scale = 1;  // From the weapon's file to the scene's units, at the weapon's real size.
  rig::Side side = rig::Side::kRight;
  double yaw = 0, pitch = 0;  // In radians, to the body's left and up.
};

struct HoldingHand {
  hold::HandShape shape;
  hold::Seat seat;
  std::vector<hold::FingerBend> fingers;
  double sink = 0;  // How far the palm's skin draws back as the fingers close. The handle follows it.
};

struct WeaponHold {
  std::vector<HoldingHand> hands;  // The one on the grip, then the support hand if there is one.
  ReachChoice reach;
  hold::AimFrame frame;
  Vec3 pointing;  // Where the weapon's forward is meant to lie: the aim, or above it for a melee weapon in its guard.
  bool shouldered = false;
  double blade = 0;  // Of the shoulders from square to the aim, in radians.
  rig::NodePose pose;
  std::vector<int> put_away;  // The nodes of what the hands held before.

  // From the weapon's file to the first hand, on the wearer as it stands before the pose.
  Transform Mount() const { return hands.front().seat.placing.AsTransform(); }
};

// Two hands hold a weapon that has a handguard, and a gun with a stock too goes to the shoulder. Fails with
// kFailedPrecondition, and a sentence without its subject, if the body lacks a bone or its arms can't reach.
absl::StatusOr<WeaponHold> HoldWeapon(const Wearer& wearer, const hold::WeaponSurface& surface,
                                      const WeaponAnatomy& anatomy, const HoldOptions& options = {});

}  // namespace vix::fit

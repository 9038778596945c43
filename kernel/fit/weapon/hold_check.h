// Measures a hold as a viewer would see it: the clip is played, the body is skinned, and the weapon follows its bone.
#pragma once

#include <optional>
#include <vector>

#include "kernel/fit/weapon/hold.h"

namespace vix::fit {

// Lengths are in the scene's units, and angles in radians.
struct FingerFigures {
  rig::Finger finger = rig::Finger::kThumb;
  bool on_trigger = false;
  double gap = 0;   // From its skin past the first bone to the weapon; negative by its depth where it is inside.
  double curl = 0;  // From the hand's direction to that of its last bone.
};

struct HandFigures {
  Vec3 palm;            // The skin under the handle.
  double palm_gap = 0;  // From there to the weapon; negative inside it.
  double wrist_bend = 0, elbow_bend = 0;
  bool arm_in_trunk = false;  // The bones from the elbow to the wrist pass through it.
  std::vector<FingerFigures> fingers;
};

struct HoldFigures {
  Transform weapon;  // From its file to the world, in the pose.
  double aim_error = 0;
  std::optional<double> stock_gap;         // From the nearest part of the butt plate to the shoulder's skin.
  std::optional<double> stock_middle_gap;  // From its middle, which a hollow plate holds off.
  std::vector<HandFigures> hands;
  bool arms_crossed = false;
  double head_depth = 0, trunk_depth = 0;  // How far the weapon goes into each.
};

// `clip` is from the wearer as it stands.
HoldFigures CheckHold(const Wearer& wearer, const hold::WeaponSurface& surface, const WeaponAnatomy& anatomy,
                      const WeaponHold& held, const Clip& clip);

// The pose as a clip named "hold".
Clip ClipOf(const Scene& scene, const WeaponHold& held);

// Adds keys for what the wearer's own pose has moved and the clip leaves alone, so that it plays from rest.
void KeepPose(const Wearer& wearer, Clip& clip);

}  // namespace vix::fit

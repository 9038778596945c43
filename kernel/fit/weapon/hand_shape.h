// A hand as it grasps: its axes, its palm and the skin about each finger bone. All is in world space, before the hold.
#pragma once

#include <vector>

#include "kernel/fit/weapon/flesh.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::fit::hold {

struct Phalanx {
  rig::Role role = rig::Role::kHips;
  Vec3 joint, end;
  std::vector<Segment> spokes;  // From the bone out to the skin, all round it.
};

struct Digit {
  rig::Finger finger = rig::Finger::kThumb;
  std::vector<Phalanx> bones;  // From the hand outward; at least one.
};

struct HandShape {
  rig::Side side = rig::Side::kRight;
  rig::Role role = rig::Role::kRightHand;
  Vec3 wrist;
  Vec3 along, palm, thumbward;  // Unit vectors at right angles.
  Vec3 middle;                  // Of the row of knuckles.
  double length = 0;            // From the wrist to the knuckles.
  double finger_width = 0;
  std::vector<Digit> digits;
  TriangleTree skin;  // Of the hand without its fingers. A face's region is its number in the body.

  Vec3 Curl() const { return Cross(along, palm); }
  // 1 for the shape of a left hand and -1 for that of a right one, whatever a mirrored rig calls it.
  double Chirality() const { return Dot(Cross(along, thumbward), palm) > 0 ? 1 : -1; }
  // The palm's skin over a point in the hand.
  std::optional<SurfacePoint> PalmOver(const Vec3& point) const;
};

// `puppet` has not moved. A hand without finger bones is measured by its flesh.
HandShape MeasureHandShape(const Wearer& wearer, const Flesh& flesh, const rig::Puppet& puppet, rig::Side side);

}  // namespace vix::fit::hold

// The surface of a glove, which is the hand's own, smoothed and offset, and that of a mitten, made on a block.
#pragma once

#include "kernel/garment/shapes/ends/making.h"
#include "kernel/rig/proportions.h"

namespace vix::garment::ends {

struct Hand {
  Side side = Side::kLeft;
  Part part = Part::kLeftHand, arm = Part::kLeftArm;
  Section wrist;         // Along the forearm.
  Section frame;         // From the wrist to the knuckles, with the back of the hand in front.
  double knuckles = 0;   // How far along they are.
  double size = 1;       // Over a man's.
  bool fingers = false;  // The rig has bones in them.

  Parts parts() const { return {part, arm}; }
};

Hand MeasureHand(const Workbench& bench, Side side);

// It ends a little up the forearm, under the cuff.
Panel GloveOn(const Hand& hand, const Workbench& bench, const Look& look, bool fingerless);

Panel MittenOn(const Hand& hand, const Workbench& bench, const Look& look, bool fingerless);

}  // namespace vix::garment::ends

// What sets one build apart from another.
#pragma once

#include <string_view>

#include "kernel/sample/mannequin.h"

namespace vix::mannequin {

// Lengths and girths are multiples of the man's. The whole is then scaled to its height.
struct Physique {
  std::string_view name = "man";
  double height = 1.79;  // In metres.

  double legs = 1, trunk = 1, neck = 1, arms = 1;        // Lengths.
  double hips = 1, waist = 1, chest = 1, shoulders = 1;  // Widths of the trunk.
  double depth = 1;                                      // Of the trunk, as a multiple of what its width gives.
  double leg_girth = 1, arm_girth = 1, neck_girth = 1;
  double head = 1, hands = 1, feet = 1, ears = 1;            // Sizes.
  double muscle = 1, seat = 1, nose = 1, brow = 1, jaw = 1;  // How far they stand out.

  double bust = 0, belly = 0, ear_points = 0;  // What the man has none of. 1 is plain to see.
  bool snout = false, tail = false;
  Vec3 colour{0.62, 0.47, 0.37};
};

Physique PhysiqueOf(MannequinBuild build);

}  // namespace vix::mannequin

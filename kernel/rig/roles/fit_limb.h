// Which joints of a line of bones are a limb's three, with clavicles, twist bones, fingers and toes among them.
#pragma once

#include <vector>

#include "kernel/rig/roles/limbs.h"

namespace vix::rig::roles {

// The main line through a branch.
struct Strand {
  int top = kNone;
  std::vector<int> joints;  // No two in one place.
  Vec3 tip;
};

Strand StrandFrom(const Bones& bones, int top);

struct FittedLimb {
  Limb limb = kNoLimb;
  double cost = kInfinity;  // Near 0 for a human's proportions, and 1 or more for what is hardly a limb.
};

FittedLimb FitArm(const Bones& bones, const Strand& strand, const Strand& twin);
FittedLimb FitLeg(const Bones& bones, const Strand& strand, const Strand& twin);

}  // namespace vix::rig::roles

// Laying a pendant on the chest.
#pragma once

#include <vector>

#include "kernel/fit/necklace/bust.h"

namespace vix::fit::necklace {

// Level slabs that hold all of an upright pendant, as kernel/fit/necklace/pendant.h has them.
struct PendantHull {
  std::vector<Box> slabs;
  Vec3 top, tip;  // The ends of its back.
};

PendantHull HullOf(const TriangleMesh& pendant);

struct Hanging {
  Transform placing;                          // A turn and a move. Its origin is where the cord must pass.
  double swing = 0;                           // From the line of the trunk, in radians. Positive takes the tip forward.
  double top_distance = 0, tip_distance = 0;  // From the body.
};

// Swings it about `pivot` until top and tip are equally far from the chest, and moves it out as far as it takes to
// leave `gap` behind all of it.
Hanging Hang(const Bust& bust, const PendantHull& hull, const Vec3& pivot, double gap);

}  // namespace vix::fit::necklace

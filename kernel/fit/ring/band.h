// A ring taken apart into a band, which may bend, and heads, which may not.
#pragma once

#include <vector>

#include "kernel/fit/ring/polar.h"
#include "kernel/scene/scene.h"

namespace vix::fit::ring {

// A stone with its setting, or a signet's face.
struct Head {
  double bearing = 0, half_angle = 0;
  bool welded = false;  // Some of it is one surface with the band.
};

// All in the ring's own space, as FindHole() gives it.
struct Band {
  Mesh mesh;
  Polar wall{};              // The hole's radius.
  Polar height{};            // Of what bends, above the wall.
  double thickness = 0;      // Of the plain part.
  double low = 0, high = 0;  // Of what bends, along the axis.
  std::vector<Head> heads;
  std::vector<std::vector<int>> head_of;  // For each vertex of each set: the head that its piece is in, or kNone.
};

Band BandOf(Mesh ring);

}  // namespace vix::fit::ring

#pragma once

#include <vector>

#include "kernel/uv/pack/arrangement.h"
#include "kernel/uv/pack/figure.h"

namespace vix::packer {

// How finely figures are nested.
struct Grain {
  int rows = 0;           // In a tile.
  int turns = 0;          // Tried for the largest figures, when any turn is allowed. A power of two, at least 4.
  double tolerance = 0;   // Of the rims, in the figures' units.
  std::vector<Rim> rims;  // Simplified to suit the rows.
};

// Coarse enough to try many recipes near `scale`.
Grain SearchGrain(const Puzzle& puzzle, double scale);

// For a single pass over about so many tiles.
Grain SpillGrain(const Puzzle& puzzle, double scale, double tiles);

std::vector<Rim> SimplifyRims(const Puzzle& puzzle, double tolerance);

}  // namespace vix::packer

// A figure cut into rows. Height is coarse, and a run's ends along its row are fine.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/uv/pack/figure.h"

namespace vix::packer {

inline constexpr int kTicks = 8;        // Steps along a row, in the height of one row.
inline constexpr int kMostRows = 4000;  // In a tile. Its ticks then fit 16 bits.

struct Run {
  int row = 0;
  int begin = 0, end = 0;  // In ticks.

  int width() const { return end - begin; }
};

struct Stencil {
  // The widest first, and then spread over the figure, so that a place that won't do is soon found out.
  std::vector<Run> runs;
  int rows = 0;
  int width = 0;
  Vec2 origin;  // Of the figure, in rows from the stencil's lower left corner.
};

// Covers every point within `padding` rows of the figure, once Turn(axis, p) has taken it to units of rows.
// Adds the work done to `steps`.
Stencil CutStencil(const Rim& rim, Vec2 axis, double padding, int64_t& steps);

}  // namespace vix::packer

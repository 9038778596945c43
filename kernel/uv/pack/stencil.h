// A figure cut into rows. Only height is coarse: along a row, a run's ends are all but exact.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/uv/pack/figure.h"

namespace vix::packer {

inline constexpr int kTicks = 256;  // Steps along a row, in the height of one row.

struct Run {
  int row = 0;
  int begin = 0, end = 0;  // In ticks.

  int width() const { return end - begin; }
};

struct Stencil {
  // The widest first, and then spread over the figure, so that a place that won't do is soon found out.
  std::vector<Run> runs;
  std::vector<int> widest;  // The width of each row's widest run.
  int rows = 0;
  int width = 0;
  Vec2 origin;  // Of the figure, in rows from the stencil's lower left corner.
};

// Covers every point within `padding` rows of the figure, once Turn(axis, p) has taken it to units of rows.
// Adds the work done to `steps`.
Stencil CutStencil(const Rim& rim, Vec2 axis, double padding, int64_t& steps);

}  // namespace vix::packer

// What passes between the packer's stages. Lengths in a tile are shares of its side.
#pragma once

#include <span>
#include <vector>

#include "kernel/base/vec.h"
#include "kernel/uv/pack.h"
#include "kernel/uv/pack/figure.h"

namespace vix::packer {

struct Puzzle {
  std::span<const Figure> figures;  // Those that need the most room come first.
  double gap = 0;                   // Between two figures, and half that to the border. Above 0.
  Turning turning = Turning::kAny;
};

struct Pose {
  Vec2 axis{1, 0};
  Vec2 centre;
  int tile = 0;
};

// A figure's point p lies at centre + scale * Turn(axis, p).
struct Arrangement {
  double scale = 0;
  std::vector<Pose> poses;
};

}  // namespace vix::packer

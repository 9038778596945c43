// All that is settled about a character at build time.
#pragma once

#include <vector>

#include "kernel/rig/chains.h"
#include "kernel/rig/proportions.h"
#include "kernel/rig/surface_classes.h"

namespace vix::rig {

struct Sidecar {
  RoleMap roles;
  std::vector<SurfaceLabel> labels;  // For each of the character's surfaces.
  std::vector<Chain> chains;
  Facing facing;
  Proportions proportions;
};

}  // namespace vix::rig

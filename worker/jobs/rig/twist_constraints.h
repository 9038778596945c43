// VRMC_node_constraint, so that a runtime drives twist bones in motion that is not in the file.
#pragma once

#include <span>

#include "kernel/rig/motion/spread_twist.h"

namespace vix {

// Gives a roll constraint to each bone that has a roll axis and no constraint yet, and returns how many it wrote.
int WriteTwistConstraints(std::span<const rig::ForearmTwist> forearms, Scene& scene);

}  // namespace vix

#pragma once

#include <span>
#include <vector>

#include "kernel/uv/pack.h"

namespace vix {

// For each island, the first of the islands that lie on one another with it, directly or through others. Islands that
// only touch, to within the rounding of a float, are not stacked.
std::vector<int> FindStacks(std::span<const Island> islands);

}  // namespace vix

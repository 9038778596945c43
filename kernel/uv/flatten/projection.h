#pragma once

#include <vector>

#include "kernel/uv/chart/patch.h"

namespace vix::charting {

// Each vertex as it is seen, at its true size, from the direction that the patch faces most.
std::vector<Vec2> ProjectOnBestPlane(const Patch& patch);

}  // namespace vix::charting

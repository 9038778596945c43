#pragma once

#include <vector>

#include "kernel/uv/chart/surface.h"

namespace vix::charting {

// For each half-edge, how much a seam would show there: 1 on a smooth place in full view, and less along a crease or
// where little of the sky is seen.
std::vector<float> SeamPrices(const Surface& surface, double feature_angle);

}  // namespace vix::charting

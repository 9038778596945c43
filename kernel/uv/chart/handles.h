#pragma once

#include "kernel/uv/chart/patch.h"

namespace vix::charting {

// The patch's seams, and cheap loops round one or more of its handles. Each cut loop leaves two holes.
EdgeFlags CutHandles(const Patch& patch, const Borders& borders);

}  // namespace vix::charting

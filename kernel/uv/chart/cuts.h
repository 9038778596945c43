// Cuts that need nothing but a patch's shape.
#pragma once

#include <vector>

#include "kernel/uv/chart/patch.h"

namespace vix::charting {

// Two or more pieces of a patch that has two or more faces, parted across its longest extent.
std::vector<Patch> Halve(const Patch& patch);

// Nothing if the patch is a disc, with or without holes, and small enough to solve for. Else what a step toward that
// leaves of it.
std::vector<Patch> OpenTowardDisc(const Patch& patch, const Borders& borders);

}  // namespace vix::charting

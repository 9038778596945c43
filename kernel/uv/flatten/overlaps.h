// A map that flips nothing is one-to-one if its borders don't meet, and only one runs counter-clockwise (Lipman 2014).
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/uv/chart/patch.h"

namespace vix::charting {

using Crossing = std::array<int, 2>;  // Half-edges of the border.

// The edges that cross in the patch's map, or come within `gap`, and share no vertex. Stops after some thousands.
std::vector<Crossing> FindCrossings(const Patch& patch, const Borders& borders, double gap);

// Positive for an outline, and negative for a hole.
double EnclosedArea(const Patch& patch, std::span<const int> loop);

}  // namespace vix::charting

#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

// Appends n - 2 triangles for a counter-clockwise outline of n corners, which are numbered from `start`. They cover it
// exactly unless it crosses itself. Meisters 1975, "Polygons have ears".
void ClipEars(std::span<const Vec2> outline, int start, std::vector<std::array<int, 3>>& triangles);

}  // namespace vix

// Small solids, such as buckles and tiles, modelled on the plane of x and y with z outward.
#pragma once

#include <vector>

#include "kernel/garment/panel.h"

namespace vix::garment::armour {

using Loops = std::vector<std::vector<Vec3>>;

// Counter-clockwise. With no `corner` to cut off it has four points, and else eight.
std::vector<Vec3> Oblong(Vec2 centre, Vec2 half, double corner, double z);

// Joins counter-clockwise loops, from the foot of the outer wall upward and inward. The last may be filled.
Panel Mound(const Loops& loops, bool filled, Part part, const Look& look);

// Fills its first loop, which has that many corners.
void AddUnderside(Panel& mound, int corners);

}  // namespace vix::garment::armour

// Small solids, such as buckles and tiles, modelled on the plane of x and y with z outward.
#pragma once

#include <vector>

#include "kernel/garment/layers.h"

namespace vix::garment::armour {

using Loops = std::vector<std::vector<Vec3>>;

// Counter-clockwise. With no `corner` to cut off it has four points, and else eight.
std::vector<Vec3> Oblong(Vec2 centre, Vec2 half, double corner, double z);

// Joins counter-clockwise loops, from the foot of the outer wall upward and inward. The last may be filled.
Panel Mound(const Loops& loops, bool filled, Part part, const Look& look);

// Fills its first loop, which has that many corners.
void AddUnderside(Panel& mound, int corners);

// A flat thing's place: x across it, y along it and z outward, from a point inside the body.
struct Bed {
  Transform frame;
  Vec2 half;
  double taper = 0;  // Its width grows by this share from its middle to its edge at +y.
};

// Tilts the bed to the mean slope of what lies within `limit` of it, and sets it down on the highest point.
void Settle(Bed& bed, const Layers& under, Parts parts, double limit);

}  // namespace vix::garment::armour

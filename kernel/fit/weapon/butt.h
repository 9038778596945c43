// Resting a gun's butt plate on a shoulder.
#pragma once

#include <vector>

#include "kernel/fit/weapon/anatomy.h"
#include "kernel/fit/weapon/placed_weapon.h"

namespace vix::fit::hold {

// Points all over the plate, with its rim and corners, in the weapon's file. The anatomy has a stock.
std::vector<Vec3> ButtPlate(const WeaponSurface& surface, const WeaponAnatomy& anatomy);

// How far the weapon must move along `aim` for the plate to touch `skin` from in front. None if no skin is within
// `reach` of it along that line.
std::optional<double> Standoff(const std::vector<Vec3>& plate, const Placing& weapon, const Vec3& aim,
                               const TriangleTree& skin, double reach);

}  // namespace vix::fit::hold

#pragma once

#include <vector>

#include "kernel/mesh/isosurface.h"

namespace vix {

// Walls off each tunnel through the solid that is too narrow for a ball of `radius`, and fills sealed cavities.
// Nothing else changes. `field` is a signed distance in spacings, and is above `radius` near the lattice's boundary.
//
// The outside is grown from afar, widest places first, and never allowed to meet itself in a narrow place
// (Bischoff and Kobbelt 2002), so each wall is left where its tunnel is narrowest.
void PlugTunnels(const Lattice& lattice, float radius, std::vector<float>& field);

}  // namespace vix

#pragma once

#include <vector>

#include "kernel/mesh/isosurface.h"

namespace vix {

// Takes back what closing added to a solid, where it is at most `most_points` in one lump and joins places that only
// come near each other, such as two feet. Such a bridge makes a handle that the source lacks. Both fields are
// negative inside, and positive near the lattice's boundary.
void RemoveBridges(const Lattice& lattice, const std::vector<float>& original, int most_points,
                   std::vector<float>& closed);

}  // namespace vix

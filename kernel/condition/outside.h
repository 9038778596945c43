// Finding the space outside a surface, on a lattice. Fields are in spacings, and positive outside. The surface must
// stay well clear of the lattice's boundary.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/mesh/isosurface.h"

namespace vix {

using Mask = std::vector<uint8_t>;  // 1 or 0 for each point.

// The points where `field` is above `level`.
Mask Above(const std::vector<float>& field, float level);

// Those of the `open` points that can be reached from the boundary by steps along the axes.
Mask Flood(const Lattice& lattice, Mask open);

// For each point, along how many of the 26 lattice directions it sees out through `clear` points.
std::vector<uint8_t> CountViews(const Lattice& lattice, const Mask& clear);

// Puts a ball at each of `centres`, as large as `clearance` allows, and returns the signed distance to what the balls
// leave, down to `-depth`. This is a morphological closing, at a finer resolution than the lattice's.
std::vector<float> SweepBalls(const Lattice& lattice, const std::vector<float>& clearance, const Mask& centres,
                              float depth);

}  // namespace vix

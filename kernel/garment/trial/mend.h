#pragma once

#include <span>
#include <vector>

#include "kernel/garment/trial/sighting.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::garment::trial {

// Changes the cloth round each poke, and nowhere else: it takes a share of the weights of what it met there, and what
// that leaves it makes up by rising a little. Plate and skin never change. `ensemble` is the covering's, and `before`
// is its sighting of `faces` in each moment. A patch of change that does not help is undone. Returns the sightings of
// what it leaves.
std::vector<Sighting> Mend(Ensemble& ensemble, const Covering& covering, const TriangleTree& skin,
                           std::span<const Moment> moments, std::span<const int> faces,
                           const std::vector<Sighting>& before);

}  // namespace vix::garment::trial

#pragma once

#include <span>

#include "kernel/garment/trial/sighting.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix::garment::trial {

// Changes the cloth round each poke, and nowhere else: it takes a share of the weights of what it met there, and what
// that leaves it makes up by rising a little. Plate and skin never change. `ensemble` is the covering's, and there is a
// sighting for each moment.
void Mend(Ensemble& ensemble, const Covering& covering, const TriangleTree& skin, std::span<const Moment> moments,
          std::span<const Sighting> sightings);

}  // namespace vix::garment::trial

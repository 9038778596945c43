// The least change of cloth's weights that keeps the layers apart in all moments at once.
//
// Where a joint turns far, as a shoulder does overhead, blended skinning flattens the flesh, and the gap over it too.
// Raising the cloth then gains nothing, and neither does giving it the skin's own weights. But a posed point is linear
// in its weights, so "this point stays under that cloth" is a linear bound on them.
#pragma once

#include <span>
#include <vector>

#include "kernel/garment/trial/sighting.h"

namespace vix::garment::trial {

// Changes only cloth round the pokes, and moves nothing at rest. `ensemble` is the covering's, and `before` is its
// sighting of `faces` in each moment. If the worst moments get no better, all is undone. Returns the sightings of what
// it leaves.
std::vector<Sighting> Mend(Ensemble& ensemble, const Covering& covering, std::span<const Moment> moments,
                           std::span<const int> faces, const std::vector<Sighting>& before);

}  // namespace vix::garment::trial

// What no pose shows.
#pragma once

#include <span>
#include <vector>

#include "kernel/garment/trial/sighting.h"

namespace vix::garment::trial {

// For each face, whether it is covered at rest and well away from all that shows. A shallow poke does not count as
// showing, since leaving the face out mends it. `faces` are those that were sighted.
std::vector<bool> HiddenFaces(const Covering& covering, std::span<const int> faces,
                              std::span<const Sighting> sightings);

// For each garment and each vertex of the body, whether that garment alone hides it: it lies further inside the
// garment's edges than it ever strays from the cloth over it, with a margin.
std::vector<std::vector<bool>> HiddenByEach(const Covering& covering, std::span<const Moment> moments, int garments);

}  // namespace vix::garment::trial

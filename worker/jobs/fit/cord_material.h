#pragma once

#include <vector>

#include "kernel/fit/necklace/pendant.h"

namespace vix::fit {

// The material for a new cord: that of the item's own cord, if it can cover a tube with other coordinates. If it is
// part of an atlas or is painted by vertex, a plain one of the same look; without a cord, dark leather. Those are added
// to `more`, which is numbered after the item's materials.
int CordMaterial(const Scene& item, const necklace::Pendant& pendant, std::vector<Material>& more);

}  // namespace vix::fit

// How cloth that hangs over the legs moves with them.
#pragma once

#include "kernel/garment/workbench.h"

namespace vix::garment::hanging {

Weights Blend(const Weights& a, const Weights& b, double share_of_b);

// Weighs each vertex below the waist. Down to the hips it moves with what is under it, and below them with the leg on
// its own side, and with both in the middle, though behind mostly with the hips. `follow` is the legs' share against
// the hips'. The faces that hang clear of the seat are marked loose.
void HangFromHips(Panel& panel, const Workbench& bench, double follow = 1);

}  // namespace vix::garment::hanging

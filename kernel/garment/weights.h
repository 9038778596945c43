#pragma once

#include "kernel/garment/layers.h"

namespace vix::garment {

// Gives weights to each vertex that has none: those of a rigid panel's bone, or else the skin's under it, smoothed, at
// most four, and with none of the other leg, the other arm or the tail.
void Weigh(Panel& panel, const Form& form, const Layers& under);

// Appends a share of `more`, for rig::Condense to add up.
void AddWeights(const Weights& more, double share, Weights& sum);

}  // namespace vix::garment

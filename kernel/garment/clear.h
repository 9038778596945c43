// Skin bulges between samples, and a facet cuts the corner of what it spans. This raises facets until they clear.
#pragma once

#include "kernel/garment/layers.h"

namespace vix::garment {

// Every vertex of those parts of the layers ends at least `gap` below the facet over it, and the panel's vertices and
// the middles of its edges at least that far above them. A facet minds only its own part and those that join it, and
// only surfaces that face the way it does, so one thigh's cloth is not pushed by the other thigh. No vertex rises by
// more than `most`, or past the middle of a crease such as an armpit. Returns how far the worst point still falls
// short.
double Clear(Panel& panel, const Layers& under, Parts parts, double gap, double most = 0.04);

}  // namespace vix::garment

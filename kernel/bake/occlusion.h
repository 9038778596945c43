#pragma once

#include "kernel/bake/canvas.h"
#include "kernel/bake/projector.h"
#include "kernel/bake/source_look.h"

namespace vix::bake {

// Darkens each owned texel to the share of an even sky's light that reaches the source there, if that is less.
//
// The directions are dealt over each square of 5 by 5 texels, and a texel sums its square (Keller and Heidrich 2001,
// "Interleaved sampling"). Where that leaves its island, it casts the missing rays itself. So every texel has the same
// 75 directions, with no noise and no seam, for the price of a few.
void TraceOcclusion(const Canvas& canvas, const Projector& projector, const SourceLook& source, Raster& occlusion);

}  // namespace vix::bake

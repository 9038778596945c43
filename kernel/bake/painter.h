#pragma once

#include "kernel/bake/canvas.h"
#include "kernel/bake/maps.h"
#include "kernel/bake/projector.h"
#include "kernel/bake/source_look.h"

namespace vix::bake {

// Fills one sheet's maps. A texel is one sample where the source is smooth, as a mean would only blur it. It is the
// mean of several, in linear light, where the source has finer detail than the texel, and along edges.
Maps Paint(const Canvas& canvas, const Projector& projector, const SourceLook& source, const MapOptions& options);

}  // namespace vix::bake

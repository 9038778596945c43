#pragma once

#include "kernel/preview/picture.h"
#include "kernel/uv/atlas.h"

namespace vix {

// Draws each tile of each sheet as a square of a grid, with its islands' outlines and faces. An island is blue where it
// has no stretch, and yellow from 1.2 on. One with a flipped triangle is red.
Picture DrawAtlas(const Atlas& atlas);

}  // namespace vix

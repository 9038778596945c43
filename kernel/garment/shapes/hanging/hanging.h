// Trousers, and cloth that hangs.
#pragma once

#include "kernel/garment/recipe.h"

namespace vix::garment::hanging {

Shape TrousersShape();
Shape SkirtShape();

}  // namespace vix::garment::hanging

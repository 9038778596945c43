// Trousers, and cloth that hangs.
#pragma once

#include "kernel/garment/recipe.h"

namespace vix::garment::hanging {

Shape TrousersShape();
Shape SkirtShape();
Shape ApronShape();
Shape TabardShape();
Shape CapeShape();

}  // namespace vix::garment::hanging

#pragma once

#include <vector>

#include "kernel/remesh/quad_fitter.h"

namespace vix {

// Fits and rewires a draft quad mesh until every quad is sound, giving up corners and creases only where one is not.
// Returns the faces that are still unsound.
std::vector<int> FinishQuads(HalfEdgeMesh& quads, const FitSurface& surface, bool quickly);

}  // namespace vix

#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

// Whether a manifold looks drawn rather than scanned or generated, so that its creases and its smallest holes are
// meant. It does if much of it lies in exact planes that are not small beside `quad_size`, or if its sharp edges join
// up into curves, which those of noise do not. `twins` is Twins(mesh).
bool IsHardSurface(const TriangleMesh& mesh, const std::vector<int>& twins, double quad_size);

}  // namespace vix

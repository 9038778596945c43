#pragma once

#include <span>
#include <vector>

#include "kernel/linear/rounding.h"
#include "kernel/remesh/seamless_layout.h"

namespace vix {

// Bounds on a layout's unknowns under which rounding keeps neighbouring singularities, corners and curves apart, and
// thin tubes open. `values` are the layout's variables before rounding. Opposite singularities may meet, and cancel.
std::vector<LowerBound> KeepApart(const HalfEdgeMesh& mesh, const SeamlessLayout& layout,
                                  std::span<const double> values);

}  // namespace vix

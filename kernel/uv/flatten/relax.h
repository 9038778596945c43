// Lowers the symmetric Dirichlet energy, which is infinite at a flip, by steps that stop short of any flip (Smith and
// Schaefer 2015). The steps are those of L-BFGS, on a Laplacian that is stiffer where elements are squeezed.
#pragma once

#include "kernel/uv/flatten/start.h"

namespace vix::charting {

// No element may be flipped before, and none is after.
void Relax(const Elements& elements, const SolverPlan& plan, Map& map);

// Sander's L2 stretch, at the best scale: 1 is none.
double Stretch(const Elements& elements, const Map& map);

// For each vertex, the energy about it beyond the least that there could be.
std::vector<double> Strain(const Elements& elements, const Map& map);

}  // namespace vix::charting

// First maps of a disc with holes, from which Relax can start.
#pragma once

#include <vector>

#include "kernel/uv/chart/elements.h"
#include "kernel/uv/chart/patch.h"

namespace vix::charting {

// Least squares conformal (Lévy et al. 2002), at any scale. It may flip. Empty if it can't be solved for.
Map ConformalMap(const Patch& patch, const Borders& borders, const Elements& elements, const SolverPlan& plan);

// Some steps toward the map that is as rigid as possible (Liu et al. 2008). It may flip.
void MakeRigid(const Elements& elements, const SolverPlan& plan, Map& map);

// The same, with flipped elements made stiffer until there are none. Returns whether that came about.
bool Untangle(const Elements& elements, const SolverPlan& plan, Map& map);

// The outline on a circle, and all else at the mean of its neighbours. That is one-to-one (Tutte 1963), short of
// rounding and of faces that share two edges.
Map CircleMap(const Patch& patch, const Borders& borders, double area);

bool NoneFlipped(const Elements& elements, const Map& map);

}  // namespace vix::charting

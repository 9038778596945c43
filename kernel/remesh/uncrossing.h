#pragma once

#include "kernel/remesh/quad_fitter.h"

namespace vix {

// Where a wall or a slit is thinner than the quads' distance from it, those on its two sides pass through one another.
// This moves them apart along their normals, by projecting one constraint at a time (Müller et al. 2007), until each is
// on the side where its surface is. No quad becomes unsound, and nothing moves unless fewer cross in the end.
//
// Quads are cut along the diagonal from their first corner, which must not change afterwards.
void Uncross(HalfEdgeMesh& quads, const FitSurface& surface);

}  // namespace vix

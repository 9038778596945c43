#pragma once

#include "kernel/mesh/mesh.h"

namespace vix {

// Fills the tunnels through an oriented manifold that are narrower than `radius`: cuts each at its waist, caps both
// ends, and smooths the pits that this leaves. Nothing farther off moves. Returns how many it filled, or kNone,
// having changed nothing, if there are more than `most`.
int FillPinholes(TriangleMesh& mesh, double radius, int most);

}  // namespace vix

// Local changes to how quads connect, each kept only if the fitted result is better.
#pragma once

#include "kernel/mesh/half_edge_mesh.h"
#include "kernel/remesh/quad_fitter.h"

namespace vix {

// Removes inner vertices with two edges, whose quads can never both be convex.
void RemoveDoublets(HalfEdgeMesh& mesh);

enum class RewireScope { kAll, kUnsound };

// Rotates edges, collapses quads and splits vertices (Tarini et al. 2010), to remove irregular vertices and to mend
// poor quads. `fitter` has fitted `mesh`.
void Rewire(HalfEdgeMesh& mesh, QuadFitter& fitter, RewireScope scope);

}  // namespace vix

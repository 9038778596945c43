// Carries a user's guides and density mask onto a working mesh.
#pragma once

#include <vector>

#include "kernel/remesh/cross_field.h"
#include "kernel/remesh/remesh.h"

namespace vix {

FieldWishes GatherWishes(const HalfEdgeMesh& mesh, const RemeshOptions& options, double quad_size);

// The density that `wishes` mean on each face; empty if they mean none.
std::vector<double> FaceDensity(const HalfEdgeMesh& mesh, const FieldWishes& wishes);

}  // namespace vix

// The places where a cross field asks for other than the regular number of quads.
#pragma once

#include <vector>

#include "kernel/linear/cholesky.h"
#include "kernel/remesh/cross_field.h"

namespace vix {

// The fan of faces round a vertex, or the part of it between two curves.
struct Sector {
  IndexList corners;  // Half-edges out of the vertex, counter-clockwise.
  bool whole = false;
  double angle = 0;
  int quads = 0;  // How many the field fits into it.
};

std::vector<Sector> FindSectors(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field);

// The energy of a field: stiffness * (jump - fanning)^2 over edges, plus weight * (angle - target)^2 over faces.
struct AngleProblem {
  std::vector<double> stiffness;       // For each edge.
  std::vector<double> fanning;         // For each half-edge.
  std::vector<double> weight, target;  // For each face.

  // Its matrix, which the targets have no part in. `plan` links the faces that share an edge on no curve.
  std::optional<SparseCholesky> Factorize(const HalfEdgeMesh& mesh, std::shared_ptr<const Elimination> plan) const;
};

// Moves singularities out of sectors that cannot hold them, such as an acute corner with no quad or a tip with two;
// cancels opposite pairs that save less energy than they are worth; adds pairs where the wanted size steps; and solves
// for the angles again.
void ArrangeSingularities(const HalfEdgeMesh& mesh, const TangentFrames& frames, const AngleProblem& problem,
                          SparseCholesky factor, double quad_size, CrossField& field);

}  // namespace vix

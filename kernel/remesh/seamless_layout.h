// The unknowns of an integer grid map (Bommes et al. 2009) that has a given cross field's singularities.
#pragma once

#include <array>
#include <vector>

#include "kernel/linear/integer_forms.h"
#include "kernel/remesh/cross_field.h"

namespace vix {

// A point of the plane whose coordinates are forms.
using FormPair = std::array<Form, 2>;

// Turned counter-clockwise by `quarters`.
FormPair Turned(const FormPair& point, int quarters);
constexpr Vec2 Turned(Vec2 point, int quarters) {
  if ((quarters & 1) != 0) point = {-point.y, point.x};
  return (quarters & 2) != 0 ? -point : point;
}

// Each face has a chart whose axes follow its cross. Neighbouring charts differ by quarter turns and a whole shift;
// singularities and corners lie on lattice points, and curves on lattice lines.
//
// Variables 2v and 2v + 1 are vertex v's coordinates; the shifts follow. A variable is either real and free, or an
// integer combination of `unknowns` free integers.
struct SeamlessLayout {
  std::vector<FormPair> corner;  // For each half-edge with a face: where From(h) lies in that face's chart.
  std::vector<int> corner_turn;  // And the quarter turns from the vertex's own coordinates to that chart.
  std::vector<int> valence;      // For each vertex: the quads that meet there.
  std::vector<bool> integer;     // For each variable.
  std::vector<Form> in_unknowns;
  int unknowns = 0;

  int variables() const { return static_cast<int>(integer.size()); }
  bool OnLattice(int v) const { return integer[2 * v] && integer[2 * v + 1]; }
};

SeamlessLayout LayOutCharts(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field);

}  // namespace vix

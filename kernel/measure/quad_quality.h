// How sound and how regular a quad mesh is, judged without its source.
#pragma once

#include "kernel/mesh/mesh.h"

namespace vix {

struct QuadQuality {
  int quads = 0;
  int irregular = 0;        // Inner vertices where other than four quads meet.
  double angle_error = 0;   // The mean difference of a corner from a right angle, in degrees.
  double jacobian_min = 1;  // The worst corner's sine, signed by its quad's normal.
  int inverted = 0;         // Quads with a corner whose sine is 0 or less.
  int crossing = 0;         // Quads that pass through one that they do not touch.
  int open_edges = 0;
  int nonmanifold_edges = 0;     // Those with more than two faces.
  int nonmanifold_vertices = 0;  // Those whose faces form more than one fan.
  int misoriented_edges = 0;     // Those along which both faces run the same way.
  int pieces = 0;
};

QuadQuality MeasureQuads(const QuadMesh& mesh);

// The least sine of the quad's corners, signed by the cross product of its diagonals.
double ScaledJacobian(const QuadMesh& mesh, int face);

}  // namespace vix

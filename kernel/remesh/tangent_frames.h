// A frame on each triangle, in which directions are angles, and how the surface bends in it.
#pragma once

#include <vector>

#include "kernel/mesh/half_edge_mesh.h"

namespace vix {

// Vec2 doubles as a complex number: a product adds angles.
constexpr Vec2 ComplexProduct(Vec2 a, Vec2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

struct TangentFrames {
  // `mesh` is compact, and its faces are triangles.
  explicit TangentFrames(const HalfEdgeMesh& mesh);

  Vec2 Flatten(int face, const Vec3& vector) const { return {Dot(vector, x[face]), Dot(vector, y[face])}; }
  Vec3 Direction(int face, double angle) const;

  // For each face.
  std::vector<Vec3> x, y;
  std::vector<double> area;
  // For each half-edge: its own angle, what an angle gains on crossing to the twin's face, and its face's corner at its
  // start.
  std::vector<double> edge_angle, transport, corner_angle;
};

// The shape operator on one face.
struct Curvature {
  double mean = 0;
  Vec2 deviation;  // Half the difference of the principal curvatures, at twice the angle of the smaller one.

  // How fast the normal turns along a direction, in radians per unit length.
  double TurnRate(double angle) const;
};

// From the dihedral angles of edges that are on no curve (Cohen-Steiner and Morvan 2003), averaged over `rings`
// rounds of neighbours.
std::vector<Curvature> EstimateCurvature(const HalfEdgeMesh& mesh, const TangentFrames& frames, int rings);

}  // namespace vix

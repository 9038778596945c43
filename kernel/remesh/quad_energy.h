// What makes one quad good: square corners, even sides, and nearness to the surface and its curves.
#pragma once

#include <array>

#include "absl/container/inlined_vector.h"
#include "kernel/base/vec.h"

namespace vix {

using QuadCorners = std::array<Vec3, 4>;

// A point of a quad, as a blend of its corners, that should lie on a plane.
struct Contact {
  std::array<double, 4> blend{};
  Vec3 point, normal;
  double weight = 0;

  Vec3 On(const QuadCorners& p) const { return blend[0] * p[0] + blend[1] * p[1] + blend[2] * p[2] + blend[3] * p[3]; }
};

// Everything that a quad's energy holds fixed while vertices move.
struct QuadTarget {
  Vec3 facing;
  std::array<double, 4> side_length{};
  std::array<Vec2, 4> turn{{{0, 1}, {0, 1}, {0, 1}, {0, 1}}};  // Cosine and sine of the outline's turn at each corner.
  absl::InlinedVector<Contact, 5> contacts;
};

// The Gauss-Newton equations for the move of one vertex.
class VertexEquations {
 public:
  // Adds weight * (residual + gradient . move)^2.
  void Add(const Vec3& gradient, double residual, double weight) {
    squares_ += weight * Vec3{gradient.x * gradient.x, gradient.y * gradient.y, gradient.z * gradient.z};
    products_ += weight * Vec3{gradient.y * gradient.z, gradient.z * gradient.x, gradient.x * gradient.y};
    force_ -= weight * residual * gradient;
  }
  Vec3 Move() const;

 private:
  Vec3 squares_, products_, force_;
};

// The least sine of a quad's corners, signed by its own normal, and no more than that normal's agreement with `facing`
// allows: a quad that is turned over is as bad as one that is inverted.
double Soundness(const QuadCorners& p, const Vec3& facing);

// `unit` is a quad's size, in which distances are counted.
double QuadEnergy(const QuadCorners& p, const QuadTarget& target, double unit);
// The same, adding what a move of `corner` would do to `equations`.
double QuadEnergy(const QuadCorners& p, const QuadTarget& target, double unit, int corner, VertexEquations& equations);

// The energy of a contact at `distance` units.
double ContactEnergy(double distance);

}  // namespace vix

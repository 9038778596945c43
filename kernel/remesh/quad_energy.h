// What makes one quad good: square corners, even sides, and nearness to the surface and its curves.
//
// It is evaluated four at a time, in floats: four quads for shape, four contacts for nearness. Places are taken from a
// point close by and in quads' sizes, so a float's digits are all spent on the quad.
#pragma once

#include <array>

#include "absl/container/inlined_vector.h"
#include "kernel/base/vec_lanes.h"

namespace vix {

using lanes::FourFloats;
using FourVec3s = lanes::Vec3s<FourFloats>;

using QuadCorners = std::array<Vec3, 4>;
using QuadBlend = std::array<double, 4>;

constexpr Vec3 Blended(const QuadCorners& p, const QuadBlend& blend) {
  return blend[0] * p[0] + blend[1] * p[1] + blend[2] * p[2] + blend[3] * p[3];
}

// A point of a quad that should lie on a plane.
struct Contact {
  QuadBlend blend{};
  Vec3 point, normal;
  double weight = 0;
};

// Everything that a quad's energy holds fixed while vertices move.
class QuadTarget {
 public:
  // Drops the contacts. `origin` is near the quad, and `unit` is a quad's size.
  void Start(const Vec3& origin, double unit);
  void Add(const Contact& contact);

  Vec3 facing;
  std::array<double, 4> side_length{};
  std::array<Vec2, 4> turn{};  // Cosine and sine of the outline's turn at each corner.

 private:
  friend class VertexEnergy;
  struct Contacts {
    std::array<FourFloats, 4> blend{};
    FourVec3s normal;
    FourFloats height{}, weight{};
  };

  Vec3 origin_;
  double scale_ = 1;
  int count_ = 0;
  absl::InlinedVector<Contacts, 1> contacts_;
};

// The Gauss-Newton equations for the move of one vertex, in quads' sizes.
class VertexEquations {
 public:
  // Adds weight * (residual + gradient . move)^2, for each lane.
  void Add(const FourVec3s& gradient, FourFloats residual, FourFloats weight) {
    const FourVec3s pull = weight * gradient;
    squares_ = squares_ + FourVec3s{pull.x * gradient.x, pull.y * gradient.y, pull.z * gradient.z};
    products_ = products_ + FourVec3s{pull.y * gradient.z, pull.z * gradient.x, pull.x * gradient.y};
    force_ = force_ - residual * pull;
  }
  Vec3 Move() const;

 private:
  FourVec3s squares_, products_, force_;
};

// The energy of some quads, as a corner that they share moves. Moves are in quads' sizes.
class VertexEnergy {
 public:
  struct Value {
    double sum = 0;
    double worst_shape = 0;  // Of any one quad, without its contacts.
  };

  void Add(const QuadCorners& p, const QuadTarget& target, int corner);

  Value At(const Vec3& move) const;
  // The energy before any move. Adds what a move would do to `equations`.
  double Linearize(VertexEquations& equations) const;

 private:
  // Corner 0 is the one that moves, and starts at the origin.
  struct Shapes {
    std::array<FourVec3s, 3> others;
    FourVec3s facing;
    std::array<FourFloats, 4> cosine{}, sine{};
    // Unused lanes must stay finite.
    std::array<FourFloats, 4> side_length{FourFloats{} + 1, FourFloats{} + 1, FourFloats{} + 1, FourFloats{} + 1};
    FourFloats used{};
  };
  struct Gaps {
    FourFloats distance, weight;
    FourVec3s gradient;
  };

  template <bool kLinearize>
  Value Evaluate(const Vec3& move, VertexEquations* equations) const;
  template <bool kLinearize>
  static FourFloats ShapeEnergy(const Shapes& shapes, const FourVec3s& move, VertexEquations* equations);

  int count_ = 0;
  absl::InlinedVector<Shapes, 2> shapes_;
  absl::InlinedVector<Gaps, 10> gaps_;
};

// The least sine of a quad's corners, signed by its own normal, and no more than that normal's agreement with `facing`
// allows: a quad that is turned over is as bad as one that is inverted.
double Soundness(const QuadCorners& p, const Vec3& facing);

double QuadEnergy(const QuadCorners& p, const QuadTarget& target);

// The energy of a contact at `distance`, in quads' sizes.
double ContactEnergy(double distance);

}  // namespace vix

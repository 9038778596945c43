// How long quads should be along each arm of the cross field.
#pragma once

#include <span>
#include <vector>

#include "kernel/remesh/cross_field.h"

namespace vix {

// Quads shorten in the directions in which the surface bends: in any case enough to go round a wire, and further with
// adaptivity.
class Sizing {
 public:
  Sizing() = default;
  // `even_size` is a quad's size if all were alike. `density`, for each face or empty, multiplies the number of quads
  // on an area.
  Sizing(const HalfEdgeMesh& mesh, const TangentFrames& frames, const CrossField& field,
         std::span<const double> density, double even_size, double adaptivity);

  // Given the size of a quad where the surface is flat: how many cover it, and their lengths on each face.
  double Count(double flat_size) const;
  std::vector<Vec2> Sizes(double flat_size) const;

 private:
  struct Demand {
    double area = 0;
    Vec2 wanted;  // Quads along each arm, for each that a flat place gets.
    Vec2 needed;  // Quads along each arm, for each unit of length.

    Vec2 Rate(double flat_size) const {
      return {std::max(wanted.x / flat_size, needed.x), std::max(wanted.y / flat_size, needed.y)};
    }
  };
  std::vector<Demand> demands_;
};

}  // namespace vix

// Shapes as signed distances: limbs, rings and plates that melt into each other like clay.
#pragma once

#include <variant>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

// A ball swept along a segment, its radius changing as it goes.
struct Limb {
  Vec3 from, to;
  double from_radius = 0, to_radius = 0;
};

// A ball swept round a circle, which makes a torus, or over the whole disc.
struct Ring {
  Vec3 centre;
  Vec3 axis;  // Of unit length.
  double radius = 0, ball_radius = 0;
  bool filled = false;
};

class Solid {
 public:
  using Shape = std::variant<Limb, Ring>;

  // `blend` is about the width of the fillet where the shape meets those before it; 0 leaves a crease.
  void Add(const Shape& shape, double blend) { AddStep(shape, blend, 1); }
  void Carve(const Shape& shape, double blend) { AddStep(shape, blend, -1); }

  // Negative inside. Close to the true distance, near the surface.
  double SignedDistance(const Vec3& point) const;

  // Holds the whole solid, perhaps loosely.
  Box Bounds() const;

 private:
  struct Step {
    Shape shape;
    double blend;
    double sign;
    Vec3 centre;  // Of a ball that holds the shape and its fillet.
    double reach;
  };

  void AddStep(const Shape& shape, double blend, double sign);

  std::vector<Step> steps_;
};

}  // namespace vix

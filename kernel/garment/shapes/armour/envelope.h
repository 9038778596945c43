// A smooth sheet that rests on top of scattered heights.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/base/vec.h"

namespace vix::garment::armour {

// Evenly spaced cubic B-splines over an interval.
struct Knots {
  double from = 0, to = 1;
  int spans = 1;
  bool periodic = false;  // With at least four spans.

  int size() const { return periodic ? spans : spans + 3; }
};

// A penalised spline with asymmetric weights (Eilers and Marx 1996): a height above the sheet counts for far more than
// one below it. Few knots leave no room for muscles, and the penalty carries the sheet over places with no heights.
class Envelope {
 public:
  // A sample is a height z at x and y. None ends more than `slack` above the sheet. There must be some.
  Envelope(const Knots& x, const Knots& y, std::span<const Vec3> samples, double slack);

  double At(double x, double y) const;

 private:
  struct Term {
    int index = 0;
    double share = 0;
  };

  std::array<Term, 16> TermsAt(double x, double y) const;
  std::vector<double> Stiffness(double weight) const;

  Knots x_, y_;
  std::vector<double> heights_;
};

}  // namespace vix::garment::armour

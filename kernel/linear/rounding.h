// Integer points near the least of a convex quadratic.
#pragma once

#include <span>
#include <vector>

#include "kernel/linear/integer_forms.h"

namespace vix {

struct LowerBound {
  Form form;
  int least = 1;
};

// Fixes one variable at a time, the most certain first, and moves the others to their best given that choice (Babai
// 1986). A bound that is about to be broken is fixed before anything else. The order is found once, in cubic time,
// and serves for other optima near the first in quadratic time.
class Rounding {
 public:
  // `covariance` is the inverse of the quadratic's matrix.
  Rounding(std::span<const double> covariance, std::span<const double> optimum, std::span<const LowerBound> bounds);

  // Each choice is first disturbed by up to `dither` either way, for variety.
  std::vector<double> Round(std::vector<double> optimum, double dither = 0, uint64_t seed = 0) const;

 private:
  struct Step {
    Form form;
    std::optional<int> value;  // The nearest integer, if absent.
    double deviation = 0;      // Of the form, before this step.
    std::vector<double> gain;  // The move of each variable for one deviation of the form.

    void Apply(std::vector<double>& values, double disturbance) const;
  };

  Step Plan(std::span<const double> covariance, Form form, std::optional<int> value) const;

  int size_;
  std::vector<Step> steps_;
};

}  // namespace vix

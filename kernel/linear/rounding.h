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
    int open = 0;              // How many variables were not yet fixed.
  };

  // Variables are kept in places, the open ones first, so that a step's work is one run over those.
  double Evaluate(const Form& form, const double* by_place, int open) const;
  bool Plan(std::span<const double> covariance, Step step);
  void Close(int variable, std::span<double> values, std::span<double> variances);
  void Apply(size_t step, std::span<double> values, double disturbance) const;

  int size_;
  std::vector<int> place_of_, variable_at_;
  std::vector<Step> steps_;
  std::vector<double> gains_;  // For each step, the move of each place for one deviation of the form.
};

}  // namespace vix

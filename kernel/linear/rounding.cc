#include "kernel/linear/rounding.h"

#include <Eigen/Core>
#include <cmath>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"

namespace vix {
namespace {

constexpr double kDecided = 1e-7;  // A variance that is only rounding error.
constexpr double kNoShare = 1e-11;
constexpr double kSlack = 0.3;  // A form this near its bound will round to it unaided.

Eigen::Map<const Eigen::VectorXd> View(std::span<const double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

}  // namespace

void Rounding::Step::Apply(std::vector<double>& values, double disturbance) const {
  const double now = Evaluate(form, values);
  Eigen::VectorXd::Map(values.data(), static_cast<Eigen::Index>(values.size())) +=
      ((value ? *value : std::round(now + disturbance)) - now) / deviation * View(gain);
}

// One column of a pivoted Cholesky factorisation of the covariance.
Rounding::Step Rounding::Plan(std::span<const double> covariance, Form form, std::optional<int> value) const {
  Step step{.form = std::move(form), .value = value, .gain = std::vector<double>(size_)};
  auto gain = Eigen::VectorXd::Map(step.gain.data(), size_);
  for (const Term& term : step.form) {
    gain += static_cast<double>(term.coefficient) *
            View(covariance.subspan(static_cast<size_t>(term.variable) * size_, size_));
  }
  std::vector<std::pair<double, const double*>> shares;
  for (const Step& earlier : steps_) {
    const double share = Evaluate(step.form, earlier.gain);
    if (std::abs(share) > kNoShare) shares.emplace_back(share, earlier.gain.data());
  }
  ParallelChunks(size_, 512, [&](int begin, int end) {
    for (const auto& [share, earlier] : shares) {
      gain.segment(begin, end - begin) -= share * Eigen::VectorXd::Map(earlier + begin, end - begin);
    }
  });
  const double variance = Evaluate(step.form, step.gain);
  if (variance > kDecided) {
    step.deviation = std::sqrt(variance);
    gain /= step.deviation;
  }
  return step;
}

Rounding::Rounding(std::span<const double> covariance, std::span<const double> optimum,
                   std::span<const LowerBound> bounds)
    : size_(static_cast<int>(optimum.size())) {
  std::vector<double> values(optimum.begin(), optimum.end()), variance(size_);
  for (int i = 0; i < size_; ++i) variance[i] = covariance[static_cast<size_t>(i) * size_ + i];
  std::vector<bool> bound_done(bounds.size());
  while (true) {
    int bound = -1, variable = -1;
    double worst = kSlack;
    for (int i = 0; i < bounds.size(); ++i) {
      const double shortfall = bound_done[i] ? 0 : bounds[i].least - Evaluate(bounds[i].form, values);
      if (shortfall > worst) std::tie(worst, bound) = std::pair(shortfall, i);
    }
    for (int i = 0; i < size_; ++i) {
      if (variance[i] > kDecided && (variable < 0 || variance[i] < variance[variable])) variable = i;
    }
    if (variable < 0) return;
    Step step = bound >= 0 ? Plan(covariance, bounds[bound].form, bounds[bound].least)
                           : Plan(covariance, {{variable, 1}}, std::nullopt);
    if (bound >= 0) {
      bound_done[bound] = true;
    } else {
      variance[variable] = 0;
    }
    if (step.deviation == 0) continue;
    for (int i = 0; i < size_; ++i) variance[i] -= step.gain[i] * step.gain[i];
    step.Apply(values, 0);
    steps_.push_back(std::move(step));
  }
}

std::vector<double> Rounding::Round(std::vector<double> optimum, double dither, uint64_t seed) const {
  Random random(seed);
  for (const Step& step : steps_) step.Apply(optimum, random.Uniform(-dither, dither));
  for (double& value : optimum) value = std::round(value);
  return optimum;
}

}  // namespace vix

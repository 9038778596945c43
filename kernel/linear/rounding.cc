#include "kernel/linear/rounding.h"

#include <cmath>
#include <numeric>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/base/wide.h"
#include "kernel/linear/dense.h"

namespace vix {
namespace {

constexpr double kDecided = 1e-7;          // A variance that is only rounding error.
constexpr double kSlack = 0.3;             // A form this near its bound will round to it unaided.
constexpr int kLeastSharedWork = 1 << 16;  // Products in a step. Fewer take less time than threads do to meet.

}  // namespace

// Places from `open` on count as zero.
double Rounding::Evaluate(const Form& form, const double* by_place, int open) const {
  double sum = 0;
  for (const auto& [variable, coefficient] : form) {
    if (place_of_[variable] < open) sum += static_cast<double>(coefficient) * by_place[place_of_[variable]];
  }
  return sum;
}

void Rounding::Apply(size_t step, std::span<double> values, double disturbance) const {
  const auto& [form, value, deviation, open] = steps_[step];
  const double now = Evaluate(form, values.data(), size_);
  const double move = (now - (value ? *value : std::round(now + disturbance))) / deviation;
  RunWide([&] {
    SubtractMultiples(values.first(steps_[step].open), &gains_[step * size_], 0, 1, [&](size_t) { return move; });
  });
}

// Adds one column of a pivoted Cholesky factorisation of the covariance, unless the form is decided already.
bool Rounding::Plan(std::span<const double> covariance, Step step) {
  const size_t earlier = steps_.size();
  gains_.resize(earlier * size_);
  gains_.resize(gains_.size() + size_);
  const std::span gain(&gains_[earlier * size_], step.open);
  std::vector<double> shares(earlier);
  for (const auto& [variable, coefficient] : step.form) {
    if (place_of_[variable] >= step.open) continue;
    const auto times = static_cast<double>(coefficient);
    const double* const column = &covariance[static_cast<size_t>(variable) * size_];
    for (int i = 0; i < step.open; ++i) gain[i] += times * column[variable_at_[i]];
    for (size_t k = 0; k < earlier; ++k) shares[k] += times * gains_[k * size_ + place_of_[variable]];
  }
  const int run = earlier * step.open < kLeastSharedWork ? step.open : (step.open + 1) / 2;
  ParallelChunks(step.open, run, [&](int begin, int end) {
    RunWide([&] {
      SubtractMultiples(gain.subspan(begin, end - begin), &gains_[begin], size_, earlier,
                        [&](size_t k) { return shares[k]; });
    });
  });
  const double variance = Evaluate(step.form, gain.data(), step.open);
  if (variance <= kDecided) return false;
  step.deviation = std::sqrt(variance);
  for (double& value : gain) value /= step.deviation;
  steps_.push_back(std::move(step));
  return true;
}

// Gives the variable the last of the places that `variances` covers.
void Rounding::Close(int variable, std::span<double> values, std::span<double> variances) {
  const int from = place_of_[variable], to = static_cast<int>(variances.size()) - 1;
  std::swap(place_of_[variable], place_of_[variable_at_[to]]);
  std::swap(variable_at_[from], variable_at_[to]);
  std::swap(values[from], values[to]);
  std::swap(variances[from], variances[to]);
  for (size_t k = 0; k < steps_.size(); ++k) std::swap(gains_[k * size_ + from], gains_[k * size_ + to]);
}

Rounding::Rounding(std::span<const double> covariance, std::span<const double> optimum,
                   std::span<const LowerBound> bounds)
    : size_(static_cast<int>(optimum.size())), place_of_(size_) {
  std::iota(place_of_.begin(), place_of_.end(), 0);
  variable_at_ = place_of_;
  gains_.reserve(covariance.size() + size_);
  std::vector<double> values(optimum.begin(), optimum.end()), variances(size_);
  for (int i = 0; i < size_; ++i) variances[i] = covariance[static_cast<size_t>(i) * size_ + i];
  std::vector<const LowerBound*> waiting;
  for (const LowerBound& bound : bounds) waiting.push_back(&bound);
  while (true) {
    const int open = static_cast<int>(variances.size());
    int bound = -1, surest = -1;
    double worst = kSlack;
    for (int i = 0; i < waiting.size(); ++i) {
      const double shortfall = waiting[i]->least - Evaluate(waiting[i]->form, values.data(), size_);
      if (shortfall > worst) std::tie(worst, bound) = std::pair(shortfall, i);
    }
    for (int i = 0; i < open; ++i) {
      if (variances[i] > kDecided && (surest < 0 || variances[i] < variances[surest])) surest = i;
    }
    if (surest < 0) return;
    const int variable = variable_at_[surest];
    if (Plan(covariance, bound >= 0 ? Step{.form = waiting[bound]->form, .value = waiting[bound]->least, .open = open}
                                    : Step{.form = {{variable, 1}}, .open = open})) {
      const double* const gain = &gains_[(steps_.size() - 1) * size_];
      for (int i = 0; i < open; ++i) variances[i] -= gain[i] * gain[i];
      Apply(steps_.size() - 1, values, 0);
    }
    if (bound >= 0) {
      waiting.erase(waiting.begin() + bound);
    } else {
      Close(variable, values, variances);
      variances.pop_back();
    }
  }
}

std::vector<double> Rounding::Round(std::vector<double> optimum, double dither, uint64_t seed) const {
  Random random(seed);
  std::vector<double> values(size_);
  for (int i = 0; i < size_; ++i) values[i] = optimum[variable_at_[i]];
  for (size_t step = 0; step < steps_.size(); ++step) Apply(step, values, random.Uniform(-dither, dither));
  for (int i = 0; i < size_; ++i) optimum[variable_at_[i]] = std::round(values[i]);
  return optimum;
}

}  // namespace vix

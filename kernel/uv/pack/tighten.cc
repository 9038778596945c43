#include "kernel/uv/pack/tighten.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>
#include <vector>

#include "kernel/uv/pack/grain.h"
#include "kernel/uv/pack/press.h"

namespace vix::packer {
namespace {

using Vector = std::vector<double>;

constexpr int kMemory = 6;
constexpr int kMostBacktracks = 8;
constexpr int64_t kLoosenSteps = 200'000'000;
constexpr int kMostRounds = 12;
constexpr double kThinning = 3;  // Of the skin, from one round to the next.
// Two rims that each move less than half their distance cannot cross, so no test of insides is ever needed.
constexpr double kSafeTravel = 0.49;
// That holds only while their distance is far above the rounding of a position.
constexpr double kNearest = 1e-11;

double Inner(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

void AddTimes(double factor, const Vector& a, Vector& sum) {
  for (size_t i = 0; i < a.size(); ++i) sum[i] += factor * a[i];
}

// Limited-memory BFGS (Liu and Nocedal 1989) on a press, which keeps the largest sound arrangement that it passes.
class Descent {
 public:
  Descent(Press& press, double floor) : press_(press), at_(press.size()), best_scale_(floor) {}

  // Ends early when the press has taken `pause_at` steps. Returns false once all steps have run out, or the scale is
  // enough.
  bool Run(int iterations, double enough, int64_t pause_at) {
    history_.clear();
    const std::optional<Press::Reading> first = press_.Evaluate(at_, gradient_);
    if (!first) return false;
    Accept(*first);
    for (int i = 0; i < iterations && best_scale_ < enough && press_.steps() < pause_at; ++i) {
      if (Step()) continue;
      if (history_.empty()) break;
      history_.clear();
    }
    return !spent_ && best_scale_ < enough;
  }

  const Press::Reading& reading() const { return reading_; }
  std::optional<Arrangement> Best() const {
    return best_.empty() ? std::nullopt : std::optional(press_.ArrangementAt(best_));
  }

 private:
  struct Secant {
    Vector step, change;  // Of the unknowns, and of the gradient.
    double curvature = 0;
    double weight = 0;
  };

  void Accept(const Press::Reading& reading) {
    reading_ = reading;
    if (reading.clearance < 0 || reading.scale <= best_scale_) return;
    best_scale_ = reading.scale;
    best_ = at_;
  }

  Vector Direction() {
    Vector direction(at_.size());
    AddTimes(-1, gradient_, direction);
    for (Secant& secant : history_) {
      secant.weight = Inner(secant.step, direction) / secant.curvature;
      AddTimes(-secant.weight, secant.change, direction);
    }
    const double guess = history_.empty() ? 0.1 : history_[0].curvature / Inner(history_[0].change, history_[0].change);
    for (double& d : direction) d *= guess;
    for (auto secant = history_.rbegin(); secant != history_.rend(); ++secant) {
      AddTimes(secant->weight - Inner(secant->change, direction) / secant->curvature, secant->step, direction);
    }
    return direction;
  }

  bool Step() {
    const Vector direction = Direction();
    const double slope = Inner(direction, gradient_);
    if (!(slope < 0)) return false;
    const double longest = kSafeTravel * reading_.nearest / press_.Travel(direction);
    // While nothing touches, the energy has no curvature to give the step a length.
    double length = history_.empty() ? longest : std::min(1.0, longest);
    Vector trial, gradient;
    for (int i = 0; i < kMostBacktracks; ++i) {
      trial = at_;
      AddTimes(length, direction, trial);
      const std::optional<Press::Reading> reading = press_.Evaluate(trial, gradient);
      spent_ = !reading;
      if (spent_) return false;
      const double rise = reading->energy - reading_.energy;
      if (rise < 1e-4 * length * slope && reading->scale > 0 && reading->nearest > kNearest) {
        Advance(std::move(trial), std::move(gradient));
        Accept(*reading);
        return true;
      }
      length *= std::clamp(-slope * length / (2 * (rise - slope * length)), 0.1, 0.5);  // The parabola's lowest point.
    }
    return false;
  }

  void Advance(Vector to, Vector gradient) {
    Secant secant{to, gradient};
    AddTimes(-1, at_, secant.step);
    AddTimes(-1, gradient_, secant.change);
    secant.curvature = Inner(secant.step, secant.change);
    if (secant.curvature > 1e-9 * Inner(secant.step, secant.step)) history_.push_front(std::move(secant));
    if (history_.size() > kMemory) history_.pop_back();
    at_ = std::move(to);
    gradient_ = std::move(gradient);
  }

  Press& press_;
  Vector at_, gradient_, best_;
  Press::Reading reading_;
  std::deque<Secant> history_;  // The latest first.
  double best_scale_;
  bool spent_ = false;
};

}  // namespace

Arrangement Tighten(const Puzzle& puzzle, std::span<const Rim> rims, const Arrangement& start, const Tightening& plan,
                    int64_t& steps) {
  Press press(puzzle, rims, start, plan.most_steps);
  Descent descent(press, start.scale);
  double skin = plan.first_skin, depth = skin;
  for (int round = 0; round < kMostRounds; ++round) {
    press.Set(skin, depth);
    // Only the last rounds give a sound result, so steps are kept back for them.
    const int64_t pause_at = press.steps() + (plan.most_steps - press.steps()) / 3;
    if (!descent.Run(plan.iterations, plan.enough, pause_at)) break;
    const double deepest = skin - descent.reading().clearance;
    if (skin <= plan.last_skin && deepest <= skin) break;
    skin = std::max(plan.last_skin, skin / kThinning);
    // Depths are in proportion to the pressure, so it can be aimed: only in the last skin must the deepest stay inside.
    depth *= std::min(2.0, (skin <= plan.last_skin ? 0.7 : 1.5) * skin / std::max(deepest, 1e-12));
  }
  steps += press.steps();
  return descent.Best().value_or(start);
}

std::optional<Arrangement> Loosen(const Puzzle& puzzle, const Arrangement& start, double present_gap) {
  const std::vector<Rim> rims = SimplifyRims(puzzle, present_gap / (10 * start.scale));
  Press press(puzzle, rims, start, kLoosenSteps);
  Descent descent(press, 0);
  for (const double skin : {puzzle.gap / 10, puzzle.gap / 1000}) {
    press.Set(skin, std::nullopt);
    if (!descent.Run(500, start.scale, kLoosenSteps)) break;
  }
  return descent.Best();
}

}  // namespace vix::packer

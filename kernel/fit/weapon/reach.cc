#include "kernel/fit/weapon/reach.h"

namespace vix::fit {
namespace {

// The largest value from `low`, which is within easy reach, toward 1, which is not. The hand is seated anew on the
// weapon's surface for each, so there is no closed form.
double Largest(double low, absl::FunctionRef<double(double)> needed) {
  constexpr int kHalvings = 16;
  double high = 1;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (needed(middle) <= kEasyReach ? low : high) = middle;
  }
  return low;
}

}  // namespace

std::optional<ReachChoice> ChooseReach(absl::FunctionRef<double(double scale, double separation)> needed) {
  if (needed(1, 1) <= kEasyReach) return ReachChoice{};
  if (needed(kLeastScale, 1) <= kEasyReach) {
    return ReachChoice{ReachRegime::kScaled, Largest(kLeastScale, [&](double scale) { return needed(scale, 1); })};
  }
  const double at_floors = needed(kLeastScale, kLeastSeparation);
  if (at_floors <= kEasyReach) {
    return ReachChoice{ReachRegime::kSlidBack, kLeastScale,
                       Largest(kLeastSeparation, [&](double separation) { return needed(kLeastScale, separation); })};
  }
  if (at_floors <= 1) return ReachChoice{ReachRegime::kStraightArm, kLeastScale, kLeastSeparation};
  return std::nullopt;
}

}  // namespace vix::fit

// What gives when the support arm is too short for the weapon.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"

namespace vix::fit {

// Of the arm's length, from shoulder to wrist. It leaves the elbow bent by about 40 degrees, as one that bears weight
// is.
inline constexpr double kEasyReach = 0.94;
// The first floor. A weapon under this share of its real size reads as a toy, and its grip no longer fills a hand.
inline constexpr double kLeastScale = 0.7;
// The second floor, as a share of the way from grip to handguard. Any nearer, two fists look like a pistol hold.
inline constexpr double kLeastSeparation = 0.6;

// Each applies only when the one before has reached its limit.
enum class ReachRegime : uint8_t { kRealSize, kScaled, kSlidBack, kStraightArm };

struct ReachChoice {
  ReachRegime regime = ReachRegime::kRealSize;
  double scale = 1;       // Of real size.
  double separation = 1;  // Of the way from grip to handguard.
};

// `needed` gives the share of the arm's length that a choice takes. None if even a straight arm falls short.
std::optional<ReachChoice> ChooseReach(absl::FunctionRef<double(double scale, double separation)> needed);

}  // namespace vix::fit

#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace vix {

// Says when a running server should speak of its certificate: daily through the last 30 days, at the moment that it
// expires, and daily from then on.
class ExpiryAlarm {
 public:
  using Time = std::chrono::system_clock::time_point;
  enum class Ring : uint8_t { kSilent, kSoon, kExpired };

  explicit ExpiryAlarm(Time expiry) : expiry_(expiry), next_(expiry - kNotice) {}

  Ring Check(Time now) {
    if (now < next_) return Ring::kSilent;
    next_ = now + std::chrono::days(1);
    if (now < expiry_) next_ = std::min(next_, expiry_);
    return now < expiry_ ? Ring::kSoon : Ring::kExpired;
  }

  std::chrono::days DaysLeft(Time now) const { return std::chrono::floor<std::chrono::days>(expiry_ - now); }

 private:
  static constexpr std::chrono::days kNotice{30};

  Time expiry_;
  Time next_;
};

}  // namespace vix

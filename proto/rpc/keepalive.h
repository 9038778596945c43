#pragma once

namespace vix {

// Each side pings a silent connection this often, and gives it up when a ping goes unanswered this long. That is how a
// stopped process or a lost host is noticed; one that was killed closes its socket at once.
inline constexpr int kPingIntervalMs = 10'000;
inline constexpr int kPingTimeoutMs = 20'000;

}  // namespace vix

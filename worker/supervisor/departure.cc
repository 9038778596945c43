#include "worker/supervisor/departure.h"

#include <algorithm>

#include "platform/log.h"
#include "platform/pause.h"

namespace vix {
namespace {

// A server dismisses an idle worker at once. One that takes this long is stopped or out of reach.
constexpr Departure::Seconds kDismissalPatience(2);
constexpr Departure::Seconds kDrainCheckInterval(0.02);
constexpr Departure::Seconds kLongestPause = std::chrono::hours(24);

}  // namespace

Departure::Departure(std::optional<Seconds> idle_exit, std::optional<Seconds> drain_timeout)
    : idle_exit_(idle_exit),
      drain_timeout_(drain_timeout),
      timekeeper_([this](const std::stop_token& stop) { KeepTime(stop); }) {}

void Departure::Drain(const char* cause) {
  if (!drain_.stop_requested()) LogInfo("draining", {{"cause", cause}});
  drain_.request_stop();
}

void Departure::Halt(const char* cause) {
  if (!halt_.stop_requested()) LogInfo("stopping", {{"cause", cause}});
  drain_.request_stop();
  halt_.request_stop();
}

void Departure::BeginTask() {
  const std::lock_guard lock(mutex_);
  ++tasks_;
}

void Departure::EndTask() {
  const std::lock_guard lock(mutex_);
  --tasks_;
  last_busy_ = Clock::now();
}

Departure::Seconds Departure::IdleTime() {
  const std::lock_guard lock(mutex_);
  return tasks_ > 0 ? Seconds(0) : Clock::now() - last_busy_;
}

// Sleeps until the soonest that a limit could be reached, so that tasks need not wake it.
void Departure::KeepTime(const std::stop_token& stop) {
  std::stop_source wake;
  const std::stop_callback on_stop(stop, [&] { wake.request_stop(); });
  const std::stop_callback on_drain(draining(), [&] { wake.request_stop(); });
  while (Pause(idle_exit_ ? *idle_exit_ - IdleTime() : kLongestPause, wake.get_token())) {
    if (idle_exit_ && IdleTime() >= *idle_exit_) Drain("idle");
  }

  const Clock::time_point start = Clock::now();
  while (Pause(kDrainCheckInterval, stop)) {
    const Seconds draining_time = Clock::now() - start;
    if (drain_timeout_ && draining_time >= *drain_timeout_) return Halt("the drain timed out");
    if (std::min(draining_time, IdleTime()) >= kDismissalPatience) return Halt("the server does not answer");
  }
}

}  // namespace vix

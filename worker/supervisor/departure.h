#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

namespace vix {

// Decides when a worker leaves. It first drains, taking no more tasks, and halts if that takes too long.
// Any thread may call.
class Departure {
 public:
  using Seconds = std::chrono::duration<double>;

  // Drains after `idle_exit` with no task, and halts `drain_timeout` after it starts to drain.
  Departure(std::optional<Seconds> idle_exit, std::optional<Seconds> drain_timeout);

  void Drain(const char* cause);
  void Halt(const char* cause);
  // A worker that halts is draining too.
  std::stop_token draining() const { return drain_.get_token(); }
  std::stop_token halting() const { return halt_.get_token(); }

  void BeginTask();
  void EndTask();

 private:
  using Clock = std::chrono::steady_clock;

  void KeepTime(const std::stop_token& stop);
  Seconds IdleTime();

  const std::optional<Seconds> idle_exit_;
  const std::optional<Seconds> drain_timeout_;
  std::stop_source drain_;
  std::stop_source halt_;

  std::mutex mutex_;
  int tasks_ = 0;
  Clock::time_point last_busy_ = Clock::now();

  std::jthread timekeeper_;
};

}  // namespace vix

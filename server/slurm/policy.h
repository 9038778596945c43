// How many workers to ask Slurm for. Nothing here reads a clock or runs a command.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vix::slurm {

enum class Phase : uint8_t {
  kPending,   // In Slurm's queue.
  kStarting,  // On a node, but not connected.
  kIdle,
  kBusy,
  kSpent,  // It holds its allocation but will take no job: it drains, is suspended, or is of another build.
};

// A worker whose Slurm job has not ended.
struct Recruit {
  std::string id;
  Phase phase = Phase::kPending;
};

struct Demand {
  int64_t waiting = 0;  // Runs and scans.
  int most_workers = 0;
  // Since workers last failed, none has finished a job. They are then tried one at a time.
  bool wary = false;
};

struct Plan {
  int submit = 0;
  std::vector<std::string> surplus;  // Pending workers that are not needed.
};

// One worker for each task that waits, less those that are idle or on their way. `recruits` are oldest first, and the
// newest are given up first, as they have the longest to wait.
Plan Decide(const Demand& demand, std::span<const Recruit> recruits);

// Spaces out attempts that keep failing: by 2 s, then twice as long each time, up to five minutes.
class Backoff {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // Failures during a pause count as the one that began it, so fifty workers that die together count once.
  void Fail(Time now);
  void Succeed() { *this = {}; }

  bool Allows(Time now) const { return now >= until_; }
  bool is_failing() const { return pause_.count() > 0; }
  std::chrono::seconds pause() const { return pause_; }

 private:
  std::chrono::seconds pause_{0};
  Time until_ = Time::min();
};

}  // namespace vix::slurm

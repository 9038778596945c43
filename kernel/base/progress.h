#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace vix {

struct StageTime {
  std::string name;
  double seconds = 0;
};

// Carries a job's progress out, its cancellation in, and the time that each stage took.
// Only Cancel may be called from another thread than the job's.
class Progress {
 public:
  using Listener = std::function<void(const std::string& stage, double done)>;

  Progress() = default;
  explicit Progress(Listener listener) : listener_(std::move(listener)) {}

  // Ends the current stage and starts `stage`, with the share `done` of the job behind it. The share that the
  // listener sees never falls. Fails once the job is cancelled.
  absl::Status Begin(std::string stage, double done);

  // Ends the current stage, and gives the stages in order of first use. A stage that ran twice has the sum.
  std::vector<StageTime> Finish();

  void Cancel() { cancelled_ = true; }

 private:
  void EndStage();

  Listener listener_;
  std::atomic<bool> cancelled_ = false;
  double done_ = 0;
  std::string stage_;
  std::chrono::steady_clock::time_point stage_start_;
  std::vector<StageTime> times_;
};

}  // namespace vix

#include "kernel/base/progress.h"

#include <algorithm>

namespace vix {

absl::Status Progress::Begin(std::string stage, double done) {
  EndStage();
  if (cancelled_) return absl::CancelledError("The job was cancelled.");
  stage_ = std::move(stage);
  stage_start_ = std::chrono::steady_clock::now();
  done_ = std::max(done_, done);
  if (listener_) listener_(stage_, done_);
  return absl::OkStatus();
}

std::vector<StageTime> Progress::Finish() {
  EndStage();
  return times_;
}

void Progress::EndStage() {
  if (stage_.empty()) return;
  auto time = std::ranges::find(times_, stage_, &StageTime::name);
  if (time == times_.end()) time = times_.insert(time, {.name = stage_});
  time->seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - stage_start_).count();
  stage_.clear();
}

}  // namespace vix

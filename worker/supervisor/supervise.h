#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "platform/file.h"
#include "vix/v1/task.pb.h"

namespace vix {

struct RunnerFiles {
  File blobs;               // The task's small inputs.
  std::vector<File> whole;  // The others, as descriptors.h says.
  File artefacts;           // Empty until the runner fills it.
};

struct RunnerLimits {
  double seconds = 0;
  int64_t memory_bytes = 0;
};

// Runs a task in a runner process, which is gone when this returns. A crash, or a run past a limit, is an outcome that
// gives the cause. Fails if the runner can't be started, and with kCancelled once told to stop.
absl::StatusOr<v1::Outcome> Supervise(const v1::RunnerInput& input, const RunnerFiles& files,
                                      const RunnerLimits& limits, absl::FunctionRef<void(const v1::Progress&)> report,
                                      const std::stop_token& stop);

}  // namespace vix

#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "platform/file.h"
#include "vix/v1/task.pb.h"
#include "worker/supervisor/runner_link.h"

namespace vix {

struct RunnerFiles {
  File blobs;               // The task's small inputs.
  std::vector<File> whole;  // The others, as protocol.h says.
  File artefacts;           // These two are empty until the runner fills them.
  File log;
};

struct RunnerLimits {
  double seconds = 0;
  int64_t memory_bytes = 0;
};

// Runs a task in a runner process, which has ended or been killed when this returns. A crash, or a run past a limit, is
// an outcome that gives the cause. Fails if the runner can't be started, and with kCancelled once told to stop.
//
// `report` must not block. It hears of the latest stage up to ten times a second, and nothing of a brief task.
absl::StatusOr<v1::Outcome> Supervise(RunnerLink& runner, const v1::RunnerInput& input, const RunnerFiles& files,
                                      const RunnerLimits& limits, absl::FunctionRef<void(const v1::Progress&)> report,
                                      const std::stop_token& stop);

}  // namespace vix

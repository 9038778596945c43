// `vixclient batch`.
#pragma once

#include "client/cli/batch_display.h"

namespace vix {

absl::StatusOr<ExitCode> RunManifest(Session& session);
absl::StatusOr<ExitCode> AwaitBatch(Session& session);
absl::StatusOr<ExitCode> CollectBatch(Session& session);
absl::StatusOr<ExitCode> RunFailedAgain(Session& session);
absl::StatusOr<ExitCode> DeleteBatch(Session& session);
// Reports `batch`, with its jobs.
absl::StatusOr<ExitCode> ShowBatch(Session& session, const absl::StatusOr<v1::Batch>& batch);

// A new batch of `jobs`, to be run or detached as the command line says.
BatchWork WorkOf(const Invocation& invocation, std::vector<PlannedJob> jobs);

// Creates the batch, records where its results go, and runs it. Meanwhile Ctrl-C cancels it.
absl::Status LaunchBatch(Session& session, const BatchWork& work, const std::string& name, BatchDisplay& display);

}  // namespace vix

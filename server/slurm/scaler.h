#pragma once

#include <functional>
#include <thread>

#include "absl/status/statusor.h"
#include "server/load.h"
#include "server/slurm/options.h"
#include "server/slurm/submission.h"

namespace vix::slurm {

// Submits workers as the load grows, and cancels those that are no longer needed before they start. It runs until the
// returned thread is destroyed, and calls `measure` from it. The workers outlive it: they serve the next server on this
// data folder, or leave when idle.
//
// Returns no thread if `options` ask for no workers. Fails if they are wrong, or if Slurm's commands are missing.
absl::StatusOr<std::jthread> StartScaler(const SlurmOptions& options, const Home& home, std::function<Load()> measure);

}  // namespace vix::slurm

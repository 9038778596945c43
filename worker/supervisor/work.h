#pragma once

#include "absl/status/status.h"
#include "worker/supervisor/departure.h"
#include "worker/supervisor/options.h"

namespace vix {

// Works for the server, and waits for it whenever it is away, until `departure` says to leave. Fails if the server
// refuses this worker. Killing the process at any moment is safe: its runners die with it, and the server queues their
// jobs again.
absl::Status Work(const WorkerOptions& options, Departure& departure);

}  // namespace vix

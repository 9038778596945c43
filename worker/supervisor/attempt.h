#pragma once

#include <stop_token>

#include "absl/status/status.h"
#include "proto/rpc/channel.h"
#include "worker/supervisor/blob_cache.h"
#include "worker/supervisor/departure.h"
#include "worker/supervisor/options.h"
#include "worker/supervisor/runner_link.h"

namespace vix {

// What all of a worker's attempts share.
struct Workplace {
  const WorkerOptions& options;
  BlobCache& cache;
  Departure& departure;
};

// Carries out one order: gathers the inputs, runs the task, stores the artefacts and delivers the outcome, which may
// be a failure. Fails only if it delivered none, and the lease must then be given back.
// `stop` ends the work, but only `hang_up` ends the delivery, which itself ends the lease.
absl::Status Attempt(const Workplace& workplace, Channel& server, RunnerLink& runner, const v1::Order& order,
                     const std::stop_token& stop, const std::stop_token& hang_up);

}  // namespace vix

#pragma once

#include <stop_token>

#include "absl/status/status.h"
#include "proto/rpc/channel.h"
#include "worker/supervisor/work.h"

namespace vix {

// Carries out one order: gathers the inputs, runs the task, stores the artefacts and delivers the outcome, which may
// be a failure. Fails only if it could deliver none.
absl::Status Attempt(Channel& server, const v1::Order& order, const WorkerOptions& options,
                     const std::stop_token& stop);

}  // namespace vix

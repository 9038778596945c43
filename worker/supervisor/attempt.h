#pragma once

#include <cstdint>
#include <stop_token>

#include "absl/status/status.h"
#include "proto/rpc/channel.h"

namespace vix {

// Carries out one order: downloads the inputs, runs the task, uploads the artefacts and delivers the outcome, which may
// be a failure. Fails only if it could deliver none.
absl::Status Attempt(Channel& server, const v1::Order& order, int64_t memory_limit_bytes, const std::stop_token& stop);

}  // namespace vix

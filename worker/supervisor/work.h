#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "platform/address.h"

namespace vix {

// Works for the server at `address`, and waits for it whenever it is away. Returns only if the server refuses this
// worker. Killing the process at any moment is safe: its runners die with it, and the server queues their jobs again.
absl::Status Work(const Address& address, int64_t memory_limit_bytes);

}  // namespace vix

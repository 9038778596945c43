#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "platform/address.h"
#include "storage/blob_store.h"

namespace vix {

struct WorkerOptions {
  int64_t memory_limit_bytes = 0;
  std::optional<BlobStore> store;  // The server's own, if this worker shares its disk.
};

// Works for the server at `address`, and waits for it whenever it is away. Returns only if the server refuses this
// worker. Killing the process at any moment is safe: its runners die with it, and the server queues their jobs again.
absl::Status Work(const Address& address, const WorkerOptions& options);

}  // namespace vix

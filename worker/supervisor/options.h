#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "platform/address.h"
#include "proto/rpc/credentials.h"
#include "storage/blob_store.h"

namespace vix {

struct WorkerOptions {
  Address server;
  Credentials credentials;
  std::string name;
  std::string host;

  int cores = 1;
  int64_t memory_limit_bytes = 0;
  bool scans_only = false;

  std::optional<BlobStore> store;  // The server's own, if this worker shares its disk.
  std::filesystem::path cache;     // Otherwise, where it keeps its inputs, if anywhere.
  int64_t cache_bytes = int64_t{10} << 30;

  std::optional<std::chrono::duration<double>> idle_exit;
  std::optional<std::chrono::duration<double>> drain_timeout;
};

}  // namespace vix

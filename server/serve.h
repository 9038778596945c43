#pragma once

#include <chrono>
#include <filesystem>

#include "absl/status/status.h"
#include "platform/address.h"

namespace vix {

struct ServerOptions {
  std::filesystem::path data;
  Address address;
  int workers = 0;
  std::chrono::duration<double> idle_exit{0};  // 0 means never.
};

// Runs a server until a signal or a client stops it, it has been idle for too long, or its data folder is deleted.
// Call it from the main thread, before there is any other.
absl::Status Serve(const ServerOptions& options);

}  // namespace vix

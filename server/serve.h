#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "absl/status/status.h"
#include "platform/address.h"
#include "platform/log.h"
#include "server/http/options.h"
#include "server/slurm/options.h"

namespace vix {

// In PEM.
struct TlsFiles {
  std::filesystem::path certificate;
  std::filesystem::path key;
};

struct ServerOptions {
  std::filesystem::path data;
  Address address;  // It also listens on server.sock in `data`, for that folder's owner.
  int workers = 0;
  bool scanner = false;                        // One more, which only scans.
  std::chrono::duration<double> idle_exit{0};  // 0 means never.

  std::optional<Address> http;
  HttpOptions http_options;
  // For `address` and `http`. An address that is not local needs both.
  std::optional<TlsFiles> tls;
  bool require_token = false;

  int64_t cache_bytes = int64_t{50} << 30;
  std::chrono::duration<double> keep_jobs = std::chrono::days(30);
  int64_t queue_limit = 250'000;
  std::chrono::duration<double> worker_timeout{30};
  LogFormat log_format = LogFormat::kText;  // For its own workers.
  SlurmOptions slurm;
};

// Runs a server until a signal or a client stops it, it has been idle for too long, or its data folder is deleted.
// Call it from the main thread, before there is any other.
absl::Status Serve(const ServerOptions& options);

}  // namespace vix

#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "platform/address.h"
#include "platform/process.h"
#include "server/serve.h"
#include "vix/v1/service.pb.h"

namespace vix {

// The server's own workers. They end with this object, and with the thread that calls Replenish.
class WorkerPool {
 public:
  // As many as `options` ask for. They read and write the server's `blobs` in place.
  WorkerPool(const ServerOptions& options, const Address& server, const std::filesystem::path& blobs);

  // Starts a worker in place of each that has ended or never began.
  absl::Status Replenish();
  // Kills the worker if it is one of these, so that a stopped or hung one is replaced.
  void Discard(const v1::Worker& worker);

 private:
  struct Slot {
    std::vector<std::string> command;
    std::optional<Process> process;
    std::chrono::steady_clock::time_point next_start;
  };

  std::vector<Slot> slots_;
};

}  // namespace vix

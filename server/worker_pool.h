#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "platform/address.h"
#include "platform/log.h"
#include "platform/process.h"
#include "vix/v1/service.pb.h"

namespace vix {

// The server's own workers. They end with this object, and with the thread that calls Replenish.
class WorkerPool {
 public:
  // They read and write the server's `blobs` in place.
  WorkerPool(int size, Address server, std::filesystem::path blobs, LogFormat log_format)
      : server_(std::move(server)), blobs_(std::move(blobs)), log_format_(log_format), slots_(size) {}

  // Starts a worker in place of each that has ended or never began.
  absl::Status Replenish();
  // Kills the worker if it is one of these, so that a stopped or hung one is replaced.
  void Discard(const v1::Worker& worker);

 private:
  struct Slot {
    std::optional<Process> process;
    std::chrono::steady_clock::time_point next_start;
  };

  Address server_;
  std::filesystem::path blobs_;
  LogFormat log_format_;
  std::vector<Slot> slots_;
};

}  // namespace vix

#pragma once

#include <cstdint>

#include "vix/v1/service.pb.h"

namespace vix {

// The queue and the workers at one moment, for whatever scales or charts them.
struct Load {
  v1::Queue queue;
  v1::ListWorkersResponse workers;
  // Runs that wait for a worker. Equal jobs share one. None while the queue is paused.
  int64_t waiting_runs = 0;
  // Each holds up a client's Submit.
  int64_t waiting_scans = 0;
  // What the largest waiting run is expected to hold.
  int64_t largest_memory_bytes = 0;
};

}  // namespace vix

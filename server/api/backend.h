#pragma once

#include <functional>

#include "server/cache.h"
#include "server/intake.h"
#include "server/ledger.h"
#include "server/metrics.h"
#include "server/scheduler.h"

namespace vix {

// What the API acts on. The files beside this one have a function for each call of service.proto, which checks the
// caller's rights and knows nothing of how the call came. Whatever one of them says of a job's end is on disk.
struct Backend {
  Ledger& ledger;
  Cache& cache;
  Intake& intake;
  Scheduler& scheduler;
  Metrics& metrics;
  int own_workers = 0;
  std::function<void()> stop;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

// One call.
struct ApiCall {
  const Backend& backend;
  Caller caller;
  CallerWaits waits;
};

}  // namespace vix

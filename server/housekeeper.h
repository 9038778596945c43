#pragma once

#include <chrono>
#include <thread>

#include "server/cache.h"
#include "storage/index.h"

namespace vix {

// Forgets the jobs that ended before then, and the batches that they leave empty. Their results stay in the cache.
absl::Status ExpireJobs(Index& index, int64_t ended_before_us);

// Evicts blobs and expires jobs on a thread of its own, until it is destroyed.
class Housekeeper {
 public:
  Housekeeper(Index& index, Cache& cache, std::chrono::duration<double> keep_jobs);

 private:
  std::jthread thread_;
};

}  // namespace vix

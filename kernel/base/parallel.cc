#include "kernel/base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace vix {

void ParallelChunks(int count, int chunk, absl::FunctionRef<void(int, int)> body) {
  if (count <= 0) return;
  if (count <= chunk) {
    body(0, count);
    return;
  }
  tbb::parallel_for(0, (count - 1) / chunk + 1,
                    [&](int i) { body(i * chunk, i * chunk + std::min(chunk, count - i * chunk)); });
}

void WithThreads(int threads, absl::FunctionRef<void()> work) {
  if (threads <= 0) {
    work();
    return;
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&] { work(); });
}

}  // namespace vix

// Loops on all cores whose results do not depend on the number of threads.
#pragma once

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"

namespace vix {

// Calls body(begin, end) for each run of `chunk` indices in [0, count). The runs are the same at any thread count.
void ParallelChunks(int count, int chunk, absl::FunctionRef<void(int, int)> body);

// Calls body(i) for each i in [0, count). No call may read what another writes.
template <typename Body>
void ParallelFor(size_t count, const Body& body, int chunk = 256) {
  ParallelChunks(static_cast<int>(count), chunk, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) body(i);
  });
}

// The sum of term(i) over [0, count), added in a fixed order.
template <typename Term>
double ParallelSum(size_t count, const Term& term, int chunk = 1024) {
  std::vector<double> partial((count + chunk - 1) / chunk);
  ParallelChunks(static_cast<int>(count), chunk, [&](int begin, int end) {
    double sum = 0;
    for (int i = begin; i < end; ++i) sum += term(i);
    partial[begin / chunk] = sum;
  });
  double total = 0;
  for (const double sum : partial) total += sum;
  return total;
}

// Runs `work` with `threads` threads serving the loops inside it; 0 means one for each core.
void WithThreads(int threads, absl::FunctionRef<void()> work);

}  // namespace vix

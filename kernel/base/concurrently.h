#pragma once

#include <array>

#include "kernel/base/parallel.h"

namespace vix {

// Runs unlike tasks side by side. None may read what another writes.
template <typename... Tasks>
void Concurrently(const Tasks&... tasks) {
  const std::array<absl::FunctionRef<void()>, sizeof...(Tasks)> all = {tasks...};
  ParallelFor(all.size(), [&](int i) { all[i](); }, 1);
}

}  // namespace vix

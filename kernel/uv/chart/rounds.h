#pragma once

#include <string>
#include <utility>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/progress.h"
#include "kernel/base/status_macros.h"

namespace vix::charting {

// Calls step(item, round) for all items at once, and again for the items that it returns, until none are left.
// Gives the items for which it returned none.
template <typename Item, typename Step>
absl::StatusOr<std::vector<Item>> RunRounds(std::vector<Item> items, const Step& step, const std::string& stage,
                                            Progress& progress) {
  std::vector<Item> finished;
  for (int round = 0; !items.empty(); ++round) {
    VIX_RETURN_IF_ERROR(progress.Begin(stage, 0));
    std::vector<std::vector<Item>> results(items.size());
    ParallelFor(items.size(), [&](int i) { results[i] = step(items[i], round); }, 1);
    std::vector<Item> next;
    for (int i = 0; i < items.size(); ++i) {
      if (results[i].empty()) finished.push_back(std::move(items[i]));
      for (Item& item : results[i]) next.push_back(std::move(item));
    }
    items = std::move(next);
  }
  return finished;
}

}  // namespace vix::charting

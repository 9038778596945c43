#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/base/progress.h"
#include "kernel/base/status_macros.h"

namespace vix::charting {

template <typename Item>
struct Offspring {
  std::vector<Item> finished, waiting;
};

// What the rounds from `round` up to `end` make of the items. No item waits for another.
template <typename Item, typename Step>
Offspring<Item> RunSomeRounds(std::vector<Item> items, const Step& step, int round, int end) {
  if (round == end) return {.waiting = std::move(items)};
  std::vector<Offspring<Item>> of_item(items.size());
  const auto follow = [&](int i) {
    std::vector<Item> pieces = step(items[i], round);
    if (pieces.empty()) {
      of_item[i].finished.push_back(std::move(items[i]));
    } else {
      items[i] = {};
      of_item[i] = RunSomeRounds(std::move(pieces), step, round + 1, end);
    }
  };
  ParallelFor(items.size(), follow, 1);
  Offspring<Item> all;
  for (Offspring<Item>& some : of_item) {
    std::ranges::move(some.finished, std::back_inserter(all.finished));
    std::ranges::move(some.waiting, std::back_inserter(all.waiting));
  }
  return all;
}

// Calls step(item, round) for each item, and again for the items that it returns, until none are left. Gives the items
// for which it returned none.
template <typename Item, typename Step>
absl::StatusOr<std::vector<Item>> RunRounds(std::vector<Item> items, const Step& step, const std::string& stage,
                                            Progress& progress) {
  constexpr int kRoundsUncancelled = 6;
  std::vector<Item> finished;
  for (int round = 0; !items.empty(); round += kRoundsUncancelled) {
    VIX_RETURN_IF_ERROR(progress.Begin(stage, 0));
    Offspring<Item> offspring = RunSomeRounds(std::move(items), step, round, round + kRoundsUncancelled);
    std::ranges::move(offspring.finished, std::back_inserter(finished));
    items = std::move(offspring.waiting);
  }
  return finished;
}

}  // namespace vix::charting

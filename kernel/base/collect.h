#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "kernel/base/parallel.h"

namespace vix {

// All that add(i, items) appends for each i in [0, count), in the order of i, found on all cores.
template <typename Item, typename Add>
std::vector<Item> ParallelCollect(size_t count, const Add& add, int chunk = 1024) {
  std::vector<std::vector<Item>> parts((count + chunk - 1) / chunk);
  ParallelChunks(static_cast<int>(count), chunk, [&](int begin, int end) {
    std::vector<Item> part;  // Neighbours in `parts` share a cache line.
    for (int i = begin; i < end; ++i) add(i, part);
    parts[begin / chunk] = std::move(part);
  });
  size_t total = 0;
  for (const std::vector<Item>& part : parts) total += part.size();
  std::vector<Item> items;
  items.reserve(total);
  for (std::vector<Item>& part : parts) std::ranges::move(part, std::back_inserter(items));
  return items;
}

}  // namespace vix

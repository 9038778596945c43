#include "kernel/base/radix_sort.h"

#include <array>
#include <numeric>
#include <utility>

#include "kernel/base/parallel.h"

namespace vix {

std::vector<int> RadixSort(std::vector<uint64_t>& keys, int bits) {
  constexpr int kDigitBits = 11, kDigits = 1 << kDigitBits, kChunk = 1 << 17;
  const int count = static_cast<int>(keys.size());
  std::vector<int> order(count), next_order(count);
  std::vector<uint64_t> next_keys(count);
  std::iota(order.begin(), order.end(), 0);

  for (int shift = 0; shift < bits; shift += kDigitBits) {
    const auto digit = [&](int i) { return (keys[i] >> shift) % kDigits; };
    std::vector<std::array<int, kDigits>> places(count / kChunk + 1);
    ParallelChunks(count, kChunk, [&](int begin, int end) {
      for (int i = begin; i < end; ++i) ++places[begin / kChunk][digit(i)];
    });
    int total = 0;
    for (int d = 0; d < kDigits; ++d) {
      for (auto& chunk : places) chunk[d] = std::exchange(total, total + chunk[d]);
    }
    ParallelChunks(count, kChunk, [&](int begin, int end) {
      for (int i = begin; i < end; ++i) {
        const int place = places[begin / kChunk][digit(i)]++;
        next_keys[place] = keys[i];
        next_order[place] = order[i];
      }
    });
    keys.swap(next_keys);
    order.swap(next_order);
  }
  return order;
}

}  // namespace vix

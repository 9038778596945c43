#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace vix {

// Many short lists of indices in one array.
struct Buckets {
  std::vector<int> starts = {0};  // One more than there are lists.
  std::vector<int> items;

  // Puts each i of [0, item_count) into list bucket_of(i), in rising order, or nowhere if that is negative.
  template <typename BucketOf>
  static Buckets Sort(size_t bucket_count, size_t item_count, const BucketOf& bucket_of) {
    Buckets buckets{.starts = std::vector<int>(bucket_count + 1)};
    for (int i = 0; i < item_count; ++i) {
      if (const int bucket = bucket_of(i); bucket >= 0) ++buckets.starts[bucket];
    }
    std::partial_sum(buckets.starts.begin(), buckets.starts.end(), buckets.starts.begin());
    buckets.items.resize(buckets.starts.back());
    for (int i = static_cast<int>(item_count) - 1; i >= 0; --i) {
      if (const int bucket = bucket_of(i); bucket >= 0) buckets.items[--buckets.starts[bucket]] = i;
    }
    return buckets;
  }

  int size() const { return static_cast<int>(starts.size()) - 1; }
  std::span<const int> operator[](int i) const { return {items.data() + starts[i], items.data() + starts[i + 1]}; }
  std::span<int> operator[](int i) { return {items.data() + starts[i], items.data() + starts[i + 1]}; }
};

}  // namespace vix

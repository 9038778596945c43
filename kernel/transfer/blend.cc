#include "kernel/transfer/blend.h"

#include <algorithm>
#include <functional>

namespace vix::transfer {

void Condense(Blend& blend, int most) {
  constexpr double kNegligible = 1e-6;  // Of the heaviest. A point on an edge has such a share of the far corner.
  std::ranges::stable_sort(blend, {}, &Share::of);
  Blend sums;
  for (const Share& share : blend) {
    if (sums.empty() || sums.back().of != share.of) sums.push_back({share.of, 0});
    sums.back().weight += share.weight;
  }
  std::ranges::stable_sort(sums, std::greater(), &Share::weight);
  blend.clear();
  double total = 0;
  for (const Share& share : sums) {
    if (blend.size() == most || share.weight <= kNegligible * sums.front().weight) break;
    blend.push_back(share);
    total += share.weight;
  }
  for (Share& share : blend) share.weight /= total;
}

}  // namespace vix::transfer

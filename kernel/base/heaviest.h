#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace vix {

// Adds up the `weight` of the shares that have one `key`, keeps the `most` heaviest, the heaviest first, and scales
// them to a sum of 1. A share goes if it weighs less than `negligible` times the heaviest.
template <typename Share, typename Weight>
void KeepHeaviest(std::vector<Share>& shares, int Share::* key, size_t most, Weight negligible) {
  std::ranges::stable_sort(shares, {}, key);
  size_t count = 0;
  for (const Share share : shares) {
    if (count > 0 && shares[count - 1].*key == share.*key) {
      shares[count - 1].weight += share.weight;
    } else {
      shares[count++] = share;
    }
  }
  shares.resize(count);
  std::ranges::sort(shares, {}, [key](const Share& share) { return std::pair(-share.weight, share.*key); });
  while (shares.size() > most || (shares.size() > 1 && shares.back().weight < negligible * shares.front().weight))
    shares.pop_back();
  Weight total = 0;
  for (const Share& share : shares) total += share.weight;
  for (Share& share : shares) share.weight = total > 0 ? share.weight / total : 1 / static_cast<Weight>(shares.size());
}

}  // namespace vix

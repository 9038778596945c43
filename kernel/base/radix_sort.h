#pragma once

#include <cstdint>
#include <vector>

namespace vix {

// Sorts `keys`, which must fit in `bits` bits, and returns the place that each came from. Stable, on all cores.
std::vector<int> RadixSort(std::vector<uint64_t>& keys, int bits);

}  // namespace vix

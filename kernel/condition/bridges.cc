#include "kernel/condition/bridges.h"

#include <algorithm>
#include <span>

#include "kernel/base/disjoint_sets.h"

namespace vix {
namespace {

// The number of separate places at which a lump rests on the original solid.
int CountFootings(const Lattice& lattice, const std::vector<float>& original, std::span<const int> lump) {
  std::vector<int> footing;
  for (const int point : lump) {
    for (const int stride : lattice.Strides()) {
      for (const int next : {point - stride, point + stride}) {
        if (original[next] < 0) footing.push_back(next);
      }
    }
  }
  std::ranges::sort(footing);
  footing.erase(std::ranges::unique(footing).begin(), footing.end());

  DisjointSets places(footing.size());
  int count = static_cast<int>(footing.size());
  for (int i = 0; i < footing.size(); ++i) {
    for (int around = 0; around < 27 / 2; ++around) {
      const int next = footing[i] + lattice.Index(around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1);
      const auto found = std::ranges::lower_bound(footing, next);
      if (*found == next) count -= places.Join(i, static_cast<int>(found - footing.begin()));
    }
  }
  return count;
}

}  // namespace

void RemoveBridges(const Lattice& lattice, const std::vector<float>& original, int most_points,
                   std::vector<float>& closed) {
  std::vector<bool> taken(closed.size());
  std::vector<int> lump;
  const auto take = [&](int point) {
    if (closed[point] >= 0 || original[point] < 0 || taken[point]) return;
    taken[point] = true;
    lump.push_back(point);
  };
  for (int seed = 0; seed < closed.size(); ++seed) {
    if (closed[seed] >= 0) continue;
    lump.clear();
    take(seed);
    for (int i = 0; i < lump.size(); ++i) {
      for (const int stride : lattice.Strides()) {
        take(lump[i] - stride);
        take(lump[i] + stride);
      }
    }
    if (lump.empty() || lump.size() > most_points || CountFootings(lattice, original, lump) == 1) continue;
    for (const int point : lump) closed[point] = original[point];
  }
}

}  // namespace vix

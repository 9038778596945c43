#include "kernel/uv/stacks.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/random.h"

namespace vix {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

Island SquareAt(double x, double y, double side = 1) {
  const Vec2 a{x, y}, b{x + side, y}, c{x + side, y + side}, d{x, y + side};
  return {{{a, b, c}, {a, d, c}}};
}

TEST(FindStacks, JoinsCopiesChainsAndIslandsWithinOthers) {
  const std::vector<Island> islands = {SquareAt(5, 5),   SquareAt(0, 0), SquareAt(1.5, 0),        SquareAt(5, 5),
                                       SquareAt(0.7, 0), SquareAt(9, 9), SquareAt(9.6, 9.1, 0.1), {}};
  EXPECT_THAT(FindStacks(islands), ElementsAre(0, 1, 1, 0, 1, 5, 5, 7));
}

TEST(FindStacks, LeavesIslandsThatOnlyTouch) {
  const Island needle{{{Vec2{0, 0.5}, {2, 0.5}, {1, 0.5}}}};
  const std::vector<Island> islands = {SquareAt(0, 0), SquareAt(1, 0), SquareAt(0.5, 1 - 1e-7), SquareAt(-1, -1),
                                       needle};
  EXPECT_THAT(FindStacks(islands), ElementsAre(0, 1, 2, 3, 4));
  const std::vector<Island> halves = {{{SquareAt(0, 0).triangles[0]}}, {{SquareAt(0, 0).triangles[1]}}};
  EXPECT_THAT(FindStacks(halves), ElementsAre(0, 1));
}

TEST(FindStacks, TakesAVeryTallStack) { EXPECT_THAT(FindStacks(std::vector(50'000, SquareAt(0, 0))), Each(0)); }

TEST(FindStacks, AgreesWithComparingAllPairsOfSquares) {
  Random random(1);
  std::vector<Vec2> corners;
  std::vector<Island> islands;
  for (int i = 0; i < 500; ++i) {
    corners.push_back({random.Below(120) / 4.0, random.Below(120) / 4.0});
    islands.push_back(SquareAt(corners[i].x, corners[i].y));
  }
  DisjointSets expected(islands.size());
  for (int i = 0; i < islands.size(); ++i) {
    for (int j = 0; j < i; ++j) {
      if (std::abs(corners[i].x - corners[j].x) < 1 && std::abs(corners[i].y - corners[j].y) < 1) expected.Join(i, j);
    }
  }
  const std::vector<int> stacks = FindStacks(islands);
  for (int i = 0; i < islands.size(); ++i) EXPECT_EQ(stacks[i], expected.Find(i));
}

}  // namespace
}  // namespace vix

#include "kernel/spatial/crossings.h"

#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(Crossings, ToTouchIsNotToPierce) {
  const std::array<Vec3, 3> triangle{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
  EXPECT_TRUE(Pierces({0.2, 0.2, -1}, {0.2, 0.2, 1}, triangle));
  EXPECT_TRUE(Pierces({0.2, 0.2, 1}, {0.2, 0.2, -1}, triangle));
  EXPECT_FALSE(Pierces({0.2, 0.2, 0}, {0.2, 0.2, 1}, triangle));
  EXPECT_FALSE(Pierces({0.6, 0.6, -1}, {0.6, 0.6, 1}, triangle));
  EXPECT_FALSE(Pierces({-1, 0.2, 0}, {1, 0.2, 0}, triangle));
}

TEST(Crossings, AreThoseOfTryingEveryPair) {
  const TriangleMesh soup = shapes::RandomSoup(400, 0.3, 5);
  const auto corners = [&](int f) { return std::array{soup.Corner(f, 0), soup.Corner(f, 1), soup.Corner(f, 2)}; };
  std::vector<std::pair<int, int>> expected;
  for (int a = 0; a < soup.faces.size(); ++a) {
    for (int b = a + 1; b < soup.faces.size(); ++b) {
      if (Intersect(corners(a), corners(b))) expected.emplace_back(a, b);
    }
  }
  EXPECT_GT(expected.size(), 20);
  EXPECT_EQ(FindCrossings(TriangleTree(soup)), expected);
  EXPECT_TRUE(FindCrossings(TriangleTree(shapes::Ball({}, 1))).empty());
}

}  // namespace
}  // namespace vix

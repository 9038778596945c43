#include "kernel/mesh/weld.h"

#include <gtest/gtest.h>

#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(Weld, JoinsAnUnweldedMeshAtAnyScaleAndPlace) {
  const TriangleMesh ball = shapes::Ball({}, 1, 6);
  for (int seed = 0; seed < 10; ++seed) {
    TriangleMesh soup = shapes::Unwelded(ball);
    Random random(seed);
    for (Vec3& position : soup.positions) position += 1e-7 * shapes::RandomPoint(random);
    const Welded welded = Weld(shapes::Scrambled(soup, seed));
    EXPECT_EQ(welded.mesh.positions.size(), ball.positions.size());
    EXPECT_EQ(welded.merged_vertices, soup.positions.size() - ball.positions.size());
    EXPECT_TRUE(shapes::IsOrientedManifold(welded.mesh));
  }
}

TEST(Weld, LeavesDistinctPointsApart) {
  const std::vector<Vec3> points = {{0, 0, 0}, {1, 0, 0}, {0, 0.011, 0}, {1, 0.009, 0}};
  EXPECT_EQ(FirstCoincident(points, 0.01), (std::vector{0, 1, 2, 1}));
}

TEST(Weld, DropsFacesThatCollapseOrAreNotFinite) {
  const Welded welded = Weld({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {NAN, 0, 0}, {0, kInfinity, 0}},
                              .faces = {{0, 1, 3}, {0, 1, 4}, {0, 1, 2}, {0, 5, 2}},
                              .regions = {0, 1, 2, 3}});
  EXPECT_EQ(welded.dropped_faces, 3);
  EXPECT_EQ(welded.mesh.regions, std::vector{2});
  EXPECT_EQ(welded.mesh.positions.size(), 3);
}

}  // namespace
}  // namespace vix

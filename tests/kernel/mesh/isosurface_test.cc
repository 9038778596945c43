#include "kernel/mesh/isosurface.h"

#include <gtest/gtest.h>

#include "kernel/base/portable_math.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(Isosurface, ABallHasItsShapeAndFacesOutward) {
  const TriangleMesh ball =
      ExtractIsosurface({{-1, -1, -1}, {1, 1, 1}}, 0.05, [](const Vec3& p) { return Length(p) - 0.8; });
  EXPECT_EQ(shapes::TopologyOf(ball), (Topology{.pieces = 1}));
  EXPECT_NEAR(shapes::Volume(ball), 4 * kPi / 3 * 0.8 * 0.8 * 0.8, 0.01);
  for (const Vec3& position : ball.positions) ASSERT_NEAR(Length(position), 0.8, 0.002);
}

TEST(Isosurface, NoiseWithExactZerosGivesAClosedManifold) {
  const Lattice lattice{.size = {22, 20, 21}};
  std::vector<float> values(lattice.Count(), 1);
  Random random(1);
  for (int i = 0; i < values.size(); ++i) {
    const auto [x, y, z] = lattice.Coordinates(i);
    if (x % 21 != 0 && y % 19 != 0 && z % 20 != 0) values[i] = static_cast<float>(random.Below(4) - 2);
  }
  const TriangleMesh mesh = ExtractIsosurface(lattice, values);
  EXPECT_TRUE(shapes::IsOrientedManifold(mesh));
  EXPECT_EQ(shapes::TopologyOf(mesh).borders, 0);
  EXPECT_GT(shapes::Volume(mesh), 0);
}

TEST(Isosurface, ASolidThatLeavesTheBoxIsCutOff) {
  const TriangleMesh slab = ExtractIsosurface({{0, 0, -1}, {1, 1, 1}}, 0.25, [](const Vec3& p) { return p.z; });
  EXPECT_EQ(shapes::TopologyOf(slab), (Topology{.pieces = 1}));
}

}  // namespace
}  // namespace vix

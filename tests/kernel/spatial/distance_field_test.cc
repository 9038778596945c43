#include "kernel/spatial/distance_field.h"

#include <gtest/gtest.h>

#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(DistanceField, IsExactNearTheSurfaceAndCloseFartherOff) {
  const TriangleTree tree(shapes::Both(shapes::Ball({}, 0.6, 4), shapes::RandomSoup(12, 0.4, 1)));
  const Lattice lattice = Lattice::Around(tree.mesh().Bounds(), 0.08, 2);
  constexpr float kLimit = 4;
  const std::vector<float> distances = SampleDistances(tree, lattice, kLimit);
  double excess = 0;
  for (int i = 0; i < distances.size(); ++i) {
    const double truth = std::min<double>(tree.Closest(lattice.Position(i)).distance / lattice.spacing, kLimit);
    ASSERT_GE(distances[i], truth - 0.01);
    ASSERT_LE(distances[i], truth + (truth < kExactDistance ? 1e-5 : 1));
    excess += distances[i] - truth;
  }
  EXPECT_LT(excess / lattice.Count(), 0.05);
}

}  // namespace
}  // namespace vix

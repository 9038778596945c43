#include "kernel/spatial/winding_number.h"

#include <gtest/gtest.h>

#include "kernel/mesh/subset.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(WindingNumber, CountsTheSolidsThatHoldAPoint) {
  const Vec3 other = {0.5, 0, 0};
  const WindingNumber winding(shapes::Both(shapes::Ball({}, 0.7), shapes::Ball(other, 0.5)));
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Vec3 p = shapes::RandomPoint(random);
    if (std::abs(Length(p) - 0.7) < 0.01 || std::abs(Distance(p, other) - 0.5) < 0.01) continue;
    ASSERT_NEAR(winding.At(p), (Length(p) < 0.7) + (Distance(p, other) < 0.5), 0.1);
  }
}

TEST(WindingNumber, IsAHalfAcrossAFlatHole) {
  TriangleMesh bowl = shapes::Ball({}, 1);
  RemoveFacesIf(bowl, [&](int face) { return bowl.AreaVector(face).z > 0; });
  EXPECT_NEAR(WindingNumber(bowl).At({0.3, 0.1, 0}), 0.5, 0.05);
}

}  // namespace
}  // namespace vix

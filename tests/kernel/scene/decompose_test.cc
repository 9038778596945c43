#include "kernel/scene/decompose.h"

#include <gtest/gtest.h>

#include "kernel/base/random.h"

namespace vix {
namespace {

Transform Compose(const TransformParts& parts) {
  return Transform::FromParts(parts.translation, parts.rotation, parts.scale);
}

TEST(Decompose, GivesBackTheTransformWithASecondTurnOnlyIfItShears) {
  Random random(1);
  const auto any = [&] { return Vec3{random.Below(4) - 1.5, random.Below(4) - 1.5, random.Below(4) - 1.5}; };
  for (int trial = 0; trial < 1000; ++trial) {
    const Vec3 axis = any(), point = any();
    Transform transform = Compose({any(), {axis.x, axis.y, axis.z, random.Below(5) - 2.0}, any()});
    const Decomposition plain = Decompose(transform);
    ASSERT_FALSE(plain.first_turn) << trial;
    ASSERT_LT(Distance(Compose(plain.parts).Point(point), transform.Point(point)), 1e-9) << trial;
    ASSERT_GT(std::min(plain.parts.scale.y, plain.parts.scale.z), 0) << trial;

    transform.x += 0.01 * transform.y;
    const auto [first_turn, parts] = Decompose(transform);
    const Transform again = Compose(parts) * Compose({.rotation = first_turn.value()});
    ASSERT_LT(Distance(again.Point(point), transform.Point(point)), 1e-9) << trial;
    ASSERT_LT(Distance(Compose(PartsWithoutShear(transform)).Point(point), transform.Point(point)), 0.1) << trial;
  }
}

TEST(Decompose, KeepsAFlatteningScale) {
  const Transform flat{{0, 2, 0}, {0, 0, 0}, {0, 0, 3}};
  EXPECT_LT(Distance(Compose(Decompose(flat).parts).Point({1, 1, 1}), Vec3{0, 2, 3}), 1e-12);
}

}  // namespace
}  // namespace vix

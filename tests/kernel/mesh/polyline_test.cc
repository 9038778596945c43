#include "kernel/mesh/polyline.h"

#include <gtest/gtest.h>

#include "kernel/base/portable_math.h"

namespace vix {
namespace {

TEST(SmoothThrough, RoundsAClosedCurveAllTheWayRound) {
  Polyline octagon;
  for (int i = 0; i <= 8; ++i) octagon.push_back({Cos(i % 8 * kPi / 4), Sin(i % 8 * kPi / 4), 0});
  const Polyline curve = SmoothThrough(octagon);
  for (const Vec3& point : octagon) EXPECT_GT(std::ranges::count(curve, point), 0);
  // The octagon's own sides come within 0.924 of the centre.
  for (const Vec3& point : curve) EXPECT_NEAR(Length(point), 1, 0.01);
  EXPECT_LT(Degrees(Angle(curve[1] - curve[0], curve.back() - curve[curve.size() - 2])), 6);
}

TEST(SmoothThrough, NeverDoublesBackBetweenUnevenPoints) {
  const Polyline curve = SmoothThrough({{0, 0, 0}, {10, 0, 0}, {10.1, 0, 0}, {30, 0, 0}});
  EXPECT_EQ(curve.front().x, 0);
  EXPECT_EQ(curve.back().x, 30);
  EXPECT_TRUE(std::ranges::is_sorted(curve, {}, &Vec3::x));
}

TEST(JoinSegments, FindsChainsAndLoopsAndStopsAtForks) {
  const Vec3 a{0, 0, 0}, b{1, 0, 0}, c{2, 0, 0}, d{3, 1, 0};
  const auto join = [](const std::vector<Segment>& segments) { return JoinSegments(segments); };
  EXPECT_EQ(join({{d, c}, {a, b}, {b, b}, {b, c}, {b, a}}), (std::vector<Polyline>{{a, b, c, d}}));
  EXPECT_EQ(join({{d, b}, {a, b}, {a, d}}), (std::vector<Polyline>{{a, b, d, a}}));
  EXPECT_EQ(join({{a, b}, {b, c}, {c, d}, {d, b}}), (std::vector<Polyline>{{a, b}, {b, c, d, b}}));
}

}  // namespace
}  // namespace vix

#include "kernel/scene/pose.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "kernel/base/random.h"
#include "kernel/scene/placement.h"

namespace vix {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

TEST(Pose, HoldsTheEndsAndStepsOrRunsBetweenKeys) {
  Track track{.property = Property::kMorphWeights, .times = {1, 3}, .width = 2, .values = {0, 8, 4, 0}};
  EXPECT_THAT(Sample(track, 0), ElementsAre(0, 8));
  EXPECT_THAT(Sample(track, 1.5), ElementsAre(1, 6));
  EXPECT_THAT(Sample(track, 9), ElementsAre(4, 0));
  track.interpolation = Interpolation::kStep;
  EXPECT_THAT(Sample(track, 2.99), ElementsAre(0, 8));
  EXPECT_THAT(Sample(track, 3), ElementsAre(4, 0));
  EXPECT_EQ(Duration({.tracks = {track}}), 3);
}

TEST(Pose, ASplineFollowsAnyCubicExactly) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const double a = random.Below(9) - 4, b = random.Below(9) - 4, c = random.Below(9) - 4;
    const auto cubic = [&](double t) { return ((a * t + b) * t + c) * t; };
    Track track{.property = Property::kMorphWeights, .interpolation = Interpolation::kCubicSpline, .width = 1};
    for (const float t : {0.5F, 1.0F, 4.0F}) {
      const auto slope = static_cast<float>((3 * a * t + 2 * b) * t + c);
      track.times.push_back(t);
      track.values.insert(track.values.end(), {slope, static_cast<float>(cubic(t)), slope});
    }
    for (const double t : {0.5, 0.6, 1.0, 2.2, 3.9})
      EXPECT_THAT(Sample(track, t), ElementsAre(DoubleNear(cubic(t), 1e-9)));
  }
}

TEST(Pose, TurnsTheShorterWayAtAnEvenPaceAfterTheShapesHaveMoved) {
  Scene scene;
  const Attribute stretch{.name = std::string(kPositions), .width = 3, .values = {2, 0, 0}};
  scene.AddRoot(
      {.vertex_sets = {{.positions = {{1, 0, 0}}, .targets = {{.offsets = {stretch}}}}}, .morph_weights = {0}});
  scene.nodes[0].SetParts({.translation = {0, 0, 5}});
  const float half = std::sqrt(0.5F);
  const Clip clip{
      .tracks = {{.node = 0,
                  .property = Property::kRotation,
                  .times = {0, 3},
                  .width = 4,
                  .values = {0, 0, 0, 1, 0, 0, -half, -half}},
                 {.node = 0, .property = Property::kMorphWeights, .times = {0, 2}, .width = 1, .values = {0, 1}}}};
  Pose(scene, clip, 1);
  EXPECT_LT(Distance(Place(scene, WorldTransforms(scene), 0).positions[0], {std::sqrt(3), 1, 5}), 1e-6);
}

}  // namespace
}  // namespace vix

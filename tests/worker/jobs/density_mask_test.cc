#include "worker/jobs/density_mask.h"

#include "tests/support/status_matchers.h"

namespace vix {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr float kMidGrey = 0.214;  // Linear.

// One triangle for each list of attributes.
Scene Triangles(const std::vector<std::vector<Attribute>>& attributes) {
  Scene scene;
  for (const std::vector<Attribute>& each : attributes) {
    scene.AddRoot({.vertex_sets = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .attributes = each}},
                   .primitives = {{.faces = Polygons({0, 1, 2})}}});
  }
  return scene;
}

Scene Painted() {
  return Triangles({{{"COLOR_0", 4, {0, 0, 0, 1, kMidGrey, kMidGrey, kMidGrey, 0.5, 1, 0, 0, 0}},
                     {"_WEIGHT", 1, {0.5, 0.5, 1}},
                     {"_flow", 2, {7, -10, 7, 10, 7, 30}}}});
}

auto Near(const std::vector<double>& expected) { return testing::Pointwise(DoubleNear(0.01), expected); }

TEST(DensityMask, ReadsColoursAsTheyLookAndAttributesOnTheirOwnScale) {
  const auto density = [](const char* name, double ratio) {
    return ReadDensityMask(Painted(), name, ratio).value().density;
  };
  EXPECT_THAT(density("colour", 4), Near({1, 2, 2}));
  EXPECT_THAT(density("Color.r", 9), Near({1, 3, 9}));
  EXPECT_THAT(density("COLOR_0.a", 4), Near({4, 2, 1}));
  EXPECT_THAT(density("weight", 0.25), Near({0.5, 0.5, 0.25}));
  EXPECT_THAT(density("_flow.y", 4), Near({1, 2, 4}));
}

TEST(DensityMask, NamesWhatTheModelHas) {
  const auto refused = [](const char* text) { return Fails(absl::StatusCode::kInvalidArgument, text); };
  EXPECT_THAT(ReadDensityMask(Painted(), "mask", 4), refused("It has colour (COLOR_0), _WEIGHT, _flow."));
  EXPECT_THAT(ReadDensityMask(Triangles({{}}), "colour", 4), refused("It has none"));
  EXPECT_THAT(ReadDensityMask(Painted(), "flow", 4), refused("Choose from _flow.x, _flow.y."));
  EXPECT_THAT(ReadDensityMask(Painted(), "flow.z", 4), refused("has 2 channels"));
}

TEST(DensityMask, CountsWhatHasNoValueAsBlackAndKeepsItOutOfTheScale) {
  const DensityMask mask = ReadDensityMask(Triangles({{}, {{"_q", 1, {100, NAN, 200}}}}), "q", 4).value();
  EXPECT_THAT(mask.density, Near({1, 1, 1, 1, 1, 4}));
  EXPECT_EQ(mask.reading.black, 100);
  EXPECT_THAT(mask.warnings, ElementsAre(HasSubstr("no value at 4 of 6 vertices")));
}

TEST(DensityMask, WarnsWhenItChangesNothing) {
  for (const auto& [name, ratio] : {std::pair{"flow.x", 4}, {"colour", 1}}) {
    const DensityMask mask = ReadDensityMask(Painted(), name, ratio).value();
    EXPECT_THAT(mask.density, IsEmpty());
    EXPECT_THAT(mask.warnings, ElementsAre(HasSubstr("had no effect")));
  }
}

}  // namespace
}  // namespace vix

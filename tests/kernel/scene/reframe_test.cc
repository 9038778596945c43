#include "kernel/scene/reframe.h"

#include "kernel/scene/flatten.h"
#include "kernel/scene/pose.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

using shapes::RandomPoint;

std::vector<float> RandomFloats(Random& random, int count, double low, double high) {
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.Uniform(low, high));
  return values;
}

// A skinned, morphed ball on a chain of two joints, a rigid one on the second joint, and a clip that moves everything.
Scene RandomPuppet(Random& random, Interpolation interpolation) {
  Scene scene =
      Unflatten(shapes::Ball({}, 1, 2), {.parts = {{}}, .part_of_region = {0}, .material_of_region = {kNone}});
  scene.meshes.push_back(scene.meshes[0]);
  VertexSet& set = scene.meshes[0].vertex_sets[0];
  const int count = static_cast<int>(set.positions.size());
  set.influences = {.width = 2, .weights = RandomFloats(random, 2 * count, 0.1, 1)};
  for (int i = 0; i < 2 * count; ++i) set.influences.joints.push_back(i % 2);
  set.targets = {{{{std::string(kPositions), 3, RandomFloats(random, 3 * count, -0.2, 0.2)}}}};
  scene.meshes[0].morph_weights = {0.7};

  scene.nodes = {{.mesh = 0, .skin = 0}, {.children = {2}}, {.mesh = 1}};
  scene.roots = {0, 1};
  scene.skins = {{.joints = {1, 2}}};
  scene.clips.emplace_back();
  const int keys = interpolation == Interpolation::kCubicSpline ? 6 : 2;
  for (const int joint : {1, 2}) {
    const Vec3 axis = 0.5 * RandomPoint(random);
    scene.nodes[joint].SetParts({RandomPoint(random),
                                 {axis.x, axis.y, axis.z, std::sqrt(1 - SquaredLength(axis))},
                                 Vec3{2, 2, 2} + RandomPoint(random)});
    scene.skins[0].inverse_bind.push_back(Transform::FromParts(RandomPoint(random), {0.3, 0.1, -0.5, 1}, {1, 2, 3}));
    for (const Property property : {Property::kTranslation, Property::kRotation, Property::kScale}) {
      const int width = property == Property::kRotation ? 4 : 3;
      scene.clips[0].tracks.push_back(
          {joint, property, interpolation, {0, 1}, width, RandomFloats(random, keys * width, 0.5, 1)});
    }
  }
  return scene;
}

Similarity RandomChange(Random& random) {
  const int first = random.Below(3), step = 1 + random.Below(2);
  std::array<Vec3, 3> axes;
  for (int i = 0; i < 3; ++i) axes[i][(first + step * i) % 3] = random.Below(2) == 0 ? 1 : -1;
  return {{axes[0], axes[1], axes[2], {}}, random.Uniform(0.1, 10), RandomPoint(random)};
}

void ExpectMoved(const Scene& before, const Scene& after, const Similarity& change) {
  const TriangleMesh from = Flatten(before).soup, to = Flatten(after).soup;
  ASSERT_EQ(from.positions.size(), to.positions.size());
  for (size_t i = 0; i < from.positions.size(); ++i) {
    ASSERT_LT(Distance(change.Point(from.positions[i]), to.positions[i]), 1e-4 * change.scale);
  }
  EXPECT_EQ(shapes::Volume(from) > 0, shapes::Volume(to) > 0);
}

TEST(Reframe, MovesEveryPoseWhetherItIsBakedOrPutOnARoot) {
  for (uint64_t seed = 0; seed < 48; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Scene before = RandomPuppet(random, seed % 2 == 0 ? Interpolation::kLinear : Interpolation::kCubicSpline);
    const bool has_camera = seed % 3 == 0;
    if (has_camera) before.nodes[2].annex.json = R"({"camera":0})";
    const Similarity change = RandomChange(random);
    Scene after = before;
    Reframe(after, change);
    EXPECT_EQ(after.nodes.size(), has_camera ? 4 : 3);
    ExpectMoved(before, after, change);
    Pose(before, before.clips[0], 0.3);
    Pose(after, after.clips[0], 0.3);
    ExpectMoved(before, after, change);
  }
}

constexpr Box kCrate{{1, 2, 3}, {2, 4, 7}};

TEST(Stance, StandsAModelThatLiesOnItsBack) {
  const Similarity change = *ChangeFor({.up = {{0, 0, 1}}, .height = 2, .origin = Anchor::kBottom}, kCrate);
  EXPECT_EQ(change.Point({1.5, 3, 3}), Vec3());
  EXPECT_EQ(change.Point({1.5, 3, 7}), (Vec3{0, 2, 0}));
  EXPECT_EQ(change.turn.Direction({0, -1, 0}), (Vec3{0, 0, 1}));
  EXPECT_EQ(ChangeFor({.origin = Anchor::kCentre}, kCrate)->Point(kCrate.Centre()), Vec3());
  EXPECT_EQ(*ChangeFor({}, kCrate), Similarity());
}

TEST(Stance, TurnsAnyTwoAxesWithoutMirroringAndRefusesOne) {
  const std::vector<std::optional<Vec3>> axes = {std::nullopt,   Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0},
                                                 Vec3{0, -1, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}};
  for (const std::optional<Vec3>& up : axes) {
    for (const std::optional<Vec3>& forward : axes) {
      const absl::StatusOr<Similarity> change = ChangeFor({up, forward}, kCrate);
      ASSERT_EQ(change.ok(), !up || !forward || Dot(*up, *forward) == 0);
      if (!change.ok()) continue;
      EXPECT_EQ(Dot(Cross(change->turn.x, change->turn.y), change->turn.z), 1);
      EXPECT_TRUE(!up || change->Direction(*up) == (Vec3{0, 1, 0}));
      EXPECT_TRUE(!forward || change->Direction(*forward) == (Vec3{0, 0, 1}));
    }
  }
  EXPECT_FALSE(ChangeFor({.height = 1}, {{0, 0, 0}, {1, 0, 1}}).ok());
}

}  // namespace
}  // namespace vix

#include <gtest/gtest.h>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/rig/motion/retarget.h"
#include "kernel/rig/motion/spread_twist.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/sample/mannequin.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"

namespace vix::rig {
namespace {

using enum Role;

Mannequin Body(MannequinBuild build = MannequinBuild::kMan) { return MakeMannequin({.build = build, .detail = 0}); }

Clip Stock(const Mannequin& body, StockMotion motion) {
  return StockClip(body.scene, CharacterOf(body.scene), body.roles, motion);
}

Character Posed(Scene scene, const Clip& clip, double seconds) {
  Pose(scene, clip, seconds);
  return CharacterOf(scene);
}

double Lowest(const Character& character) { return std::ranges::min(character.mesh.positions, {}, &Vec3::y).y; }

double Farthest(const Character& a, const Character& b, const Transform& a_to_b = {}) {
  double farthest = 0;
  for (size_t i = 0; i < a.mesh.positions.size(); ++i) {
    farthest = std::max(farthest, Distance(a_to_b.Point(a.mesh.positions[i]), b.mesh.positions[i]));
  }
  return farthest;
}

// The same body with its bones' axes rolled at random and its feet hung off a root that `frame` places.
Mannequin Disguised(Mannequin body, const Transform& frame) {
  Scene& scene = body.scene;
  Random random(7);
  const std::vector<Transform> old = WorldTransforms(scene);
  std::vector<Transform> world = old;
  for (Transform& t : world) {
    t = t *
        Transform::FromParts({}, {random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1), 0.3}, {1, 1, 1});
  }
  for (Skin& skin : scene.skins) {
    for (size_t i = 0; i < skin.joints.size(); ++i) {
      skin.inverse_bind[i] = *Invert(world[skin.joints[i]]) * old[skin.joints[i]] * skin.inverse_bind[i];
    }
  }
  for (const Role foot : {kLeftFoot, kRightFoot}) {
    for (Node& node : scene.nodes) std::erase(node.children, body.roles[foot]);
    scene.roots.push_back(body.roles[foot]);
  }
  const std::vector<int> parents = SkeletonOf(scene).parents;
  for (size_t node = 0; node < parents.size(); ++node) {
    scene.nodes[node].parts.reset();
    scene.nodes[node].transform = (parents[node] == kNone ? Transform() : *Invert(world[parents[node]])) * world[node];
  }
  scene.nodes.push_back({.transform = frame, .children = scene.roots});
  scene.roots = {static_cast<int>(scene.nodes.size()) - 1};
  return body;
}

absl::StatusOr<std::vector<RetargetedClip>> CopyFirstClip(const Mannequin& from, Mannequin& to) {
  return Retarget(from.scene, CharacterOf(from.scene), from.roles, to.scene, CharacterOf(to.scene), to.roles, {{0}});
}

void Apply(const Puppet& puppet, Scene& scene) {
  for (const auto& [node, parts] : puppet.Nodes()) scene.nodes[node].SetParts(parts);
}

TEST(Puppet, ReachesAGoalWithTheElbowTowardThePole) {
  Mannequin body = Disguised(Body(), {});
  Puppet puppet(body.scene, CharacterOf(body.scene), body.roles);
  const Vec3 shoulder = puppet.At(kLeftUpperArm), goal = shoulder + Vec3{0, 0, 0.3};
  EXPECT_LT(puppet.Reach(kLeftUpperArm, goal, Vec3{1, 0, 0}), 1e-9);
  Apply(puppet, body.scene);
  const Skeleton posed = SkeletonOf(body.scene);
  EXPECT_LT(Distance(posed.At(body.roles[kLeftHand]), goal), 1e-6);
  EXPECT_GT(posed.At(body.roles[kLeftLowerArm]).x, shoulder.x + 0.1);
  EXPECT_NEAR(puppet.Reach(kLeftUpperArm, shoulder + Vec3{2, 0, 0}), 2 - puppet.LimbLength(kLeftUpperArm), 1e-9);
}

TEST(StockClip, MovesTheBodyAndKeepsItOnTheGround) {
  const Mannequin body = Body(MannequinBuild::kDwarf);
  for (const StockMotion motion : kStockMotions) {
    const Clip clip = Stock(body, motion);
    EXPECT_GT(Farthest(Posed(body.scene, clip, 0), Posed(body.scene, clip, PeakTime(motion))), 0.2) << NameOf(motion);
    for (int step = 0; step < 13; ++step) {
      EXPECT_NEAR(Lowest(Posed(body.scene, clip, Duration(clip) * step / 13)), 0, 0.005) << NameOf(motion);
    }
  }
}

TEST(StockClip, IsTheSameWhateverTheAxesUnitsAndRestPose) {
  const Mannequin body = Body();
  const Transform frame = Transform::FromParts({5, 6, 7}, TurnAbout(0, kPi / 2), {100, 100, 100});
  const Mannequin other = Disguised(body, frame);
  Mannequin spread = body;
  Puppet puppet(body.scene, CharacterOf(body.scene), body.roles);
  for (const Role role : {kLeftUpperArm, kLeftLowerArm, kRightUpperArm}) puppet.SetAttitude(role, kNoTurn);
  Apply(puppet, spread.scene);
  for (const StockMotion motion : kStockMotions) {
    const auto peak = [&](const Mannequin& m) { return Posed(m.scene, Stock(m, motion), PeakTime(motion)); };
    EXPECT_LT(Farthest(peak(body), peak(other), frame), 0.5) << NameOf(motion);
    EXPECT_LT(Farthest(peak(body), peak(spread)), 0.02) << NameOf(motion);
  }
}

TEST(Retarget, KeepsFeetOnTheGroundFromAMirroredSkeletonWithoutAMesh) {
  Mannequin source = Disguised(Body(), Transform::FromParts({}, TurnAbout(1, 2), {-100, 100, 100}));
  AddClip(source.scene, Stock(source, StockMotion::kRaisedKnee));
  for (Node& node : source.scene.nodes) node.mesh = kNone;
  Mannequin target = Body(MannequinBuild::kGoblin);
  const Clip own = Stock(target, StockMotion::kRaisedKnee);
  AddClip(target.scene, own);
  ASSERT_TRUE(CopyFirstClip(source, target).ok());
  const Clip& copy = target.scene.clips[1];
  EXPECT_EQ(copy.name, "raised_knee_2");
  for (const double time : {0.0, 0.41, 0.8}) {
    const Character posed = Posed(target.scene, copy, time);
    EXPECT_NEAR(Lowest(posed), 0, 0.005);
    const int knee = target.roles[kLeftLowerLeg];
    EXPECT_LT(Distance(posed.skeleton.At(knee), Posed(target.scene, own, time).skeleton.At(knee)), 0.04);
  }
}

TEST(Retarget, ScalesAJumpKeepsAStepAndRefusesAnEndlessClip) {
  Mannequin source = Body(), target = Body(MannequinBuild::kDwarf);
  const Vec3 at = PartsOf(source.scene.nodes[source.roles[kHips]]).translation;
  Track jump{.node = source.roles[kHips], .interpolation = Interpolation::kStep, .times = {0, 1}};
  for (const double v : {at.x, at.y, at.z, at.x, at.y + 0.5, at.z}) jump.values.push_back(static_cast<float>(v));
  AddClip(source.scene, {.tracks = {jump}});
  const auto results = CopyFirstClip(source, target);
  ASSERT_TRUE(results.ok());
  EXPECT_LT(results->front().scale, 0.9);
  EXPECT_NEAR(Lowest(Posed(target.scene, target.scene.clips[0], 0.99)), 0, 0.005);
  EXPECT_NEAR(Lowest(Posed(target.scene, target.scene.clips[0], 1)), 0.5 * results->front().scale, 0.005);

  source.scene.clips[0].tracks[0].times[1] = 1e30F;
  EXPECT_FALSE(CopyFirstClip(source, target).ok());
  EXPECT_EQ(target.scene.clips.size(), 1);
}

TEST(SpreadTwist, KeepsTheGirthPastHalfATurnAndAddsNothingTwice) {
  Mannequin body = Disguised(Body(), {});
  const Character rest = CharacterOf(body.scene);
  Puppet puppet(body.scene, rest, body.roles);
  const Vec3 elbow = puppet.At(kLeftLowerArm), bone = puppet.At(kLeftHand) - elbow, axis = Normalized(bone);
  Recorder recorder;
  for (int key = 0; key <= 2; ++key, puppet.Turn(kLeftHand, axis, Radians(100))) recorder.Add(key, puppet.Nodes());
  AddClip(body.scene, std::move(recorder).Finish(body.scene, "roll"));
  const auto least_radius_kept = [&] {
    const Character posed = Posed(body.scene, body.scene.clips[0], 2);
    double least = 1;
    for (size_t i = 0; i < rest.mesh.positions.size(); ++i) {
      const Vec3 offset = rest.mesh.positions[i] - elbow;
      if (Distance(offset, 0.7 * bone) > 0.12) continue;
      least = std::min(least, Length(Cross(posed.mesh.positions[i] - elbow, axis)) / Length(Cross(offset, axis)));
    }
    return least;
  };
  EXPECT_LT(least_radius_kept(), 0.6);
  const auto first = SpreadTwist(body.scene, rest, body.roles);
  ASSERT_TRUE(first.ok());
  EXPECT_GT(least_radius_kept(), 0.8);
  EXPECT_GT(first->front().after.at_150, first->front().before.at_150 + 0.2);
  EXPECT_LT(Farthest(rest, CharacterOf(body.scene)), 1e-6);
  EXPECT_EQ(body.scene.meshes[0].vertex_sets[0].influences.width, 4);

  const size_t nodes = body.scene.nodes.size();
  const auto second = SpreadTwist(body.scene, CharacterOf(body.scene), body.roles);
  ASSERT_TRUE(second.ok());
  EXPECT_EQ(body.scene.nodes.size(), nodes);
  EXPECT_EQ(second->front().clips_driven, 0);
}

}  // namespace
}  // namespace vix::rig

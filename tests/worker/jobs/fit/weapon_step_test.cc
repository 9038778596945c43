#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "kernel/base/portable_math.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/sample/mannequin.h"
#include "kernel/sample/weapons.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/flatten.h"
#include "kernel/scene/pose.h"
#include "kernel/spatial/triangle_tree.h"
#include "kernel/spatial/winding_number.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/read_model.h"
#include "worker/jobs/fit.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

Scene Body() { return MakeMannequin({.detail = 0}).scene; }

absl::StatusOr<JobResult> Arm(const Scene& body, const Scene& weapon, Json settings = Json::object()) {
  settings["weapon"] = "weapon";
  return RunWith(RunFit, WriteModel(body, "glb")->bytes, settings, {"folder"},
                 {{"weapon", WriteModel(weapon, "glb")->bytes}});
}

// The report of a hold that nothing is wrong with.
Json Sound(const absl::StatusOr<JobResult>& result) {
  EXPECT_THAT(result.value().warnings, Not(Contains(HasSubstr("In the hold"))));
  return Json::parse(result->report_json)["weapon"];
}

Vec3 VectorOf(const Json& json) { return {json[0], json[1], json[2]}; }
std::string Typed(const Vec3& v) { return absl::StrCat(v.x, ",", v.y, ",", v.z); }

// worn.glb as its last clip poses it.
Scene Played(const JobResult& result) {
  Scene worn = ReadModel({.bytes = FileOf(result, "worn.glb")})->scene;
  Pose(worn, worn.clips.back(), 0);
  return worn;
}

// Where a sample weapon points, by the mount alone.
Vec3 Pointing(const JobResult& result) {
  const Json mount = Json::parse(result.report_json)["weapon"]["mount"];
  const Transform local = Transform::FromParts({}, mount["rotation"], VectorOf(mount["scale"]));
  return Normalized((WorldTransforms(Played(result))[mount["node"]] * local).Direction({0, 0, 1}));
}

TEST(WeaponStep, WarnsOfAClubThatCouldBeAGun) {
  // A barrel, and a block that hangs under one end of it.
  const auto block = [](const Vec3& low, const Vec3& size) {
    std::string text;
    for (int i = 0; i < 8; ++i) {
      absl::StrAppend(&text, "v ", low.x + size.x * (i & 1), " ", low.y + size.y * (i >> 1 & 1), " ",
                      low.z + size.z * (i >> 2), "\n");
    }
    return text + "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
  };
  const std::string bar = block({}, {0.04, 0.04, 0.9}), stocked = bar + block({0, -0.06, 0.3}, {0.04, 0.07, 0.3});
  const auto warnings = [](const std::string& obj) { return Arm(Body(), ReadModel({.bytes = obj})->scene)->warnings; };
  EXPECT_THAT(warnings(stocked), Contains(HasSubstr("shows no gun's grip")));
  EXPECT_THAT(warnings(bar), Not(Contains(HasSubstr("shows no gun's grip"))));
}

TEST(WeaponStep, TheButtTouchesTheShoulderAndStaysOutOfIt) {
  for (const MannequinBuild build : kMannequinBuilds) {
    SCOPED_TRACE(NameOf(build));
    const Scene body = MakeMannequin({.build = build, .detail = 0}).scene;
    const auto result = Arm(body, MakeSampleRifle());
    const Json report = Sound(result);
    Scene bare = Played(*result);
    const Json& mount = report["mount"];
    const Transform place =
        WorldTransforms(bare)[mount["node"]] *
        Transform::FromParts(VectorOf(mount["translation"]), mount["rotation"], VectorOf(mount["scale"]));
    bare.nodes.back().mesh = kNone;
    const TriangleMesh skin = Flatten(bare).soup;
    const TriangleTree tree(skin);
    const WindingNumber winding(skin);
    const double butt = report["parts"]["stock"]["at"][2];
    double gap = kInfinity;
    for (const Vec3& p : Flatten(MakeSampleRifle()).soup.positions) {
      if (p.z > butt + 0.1) continue;
      gap = std::min(gap, (winding.At(place.Point(p)) > 0.5 ? -1 : 1) * tree.Closest(place.Point(p)).distance);
    }
    EXPECT_NEAR(gap, 0, 0.01);
  }
}

TEST(WeaponStep, EitherHandAimsWhereItIsTold) {
  for (const auto& [hand, yaw, pitch] : {std::tuple("left", 30.0, -20.0), std::tuple("right", -45.0, 45.0)}) {
    const auto result = Arm(Body(), MakeSampleRifle(), {{"weapon_hand", hand}, {"aim_yaw", yaw}, {"aim_pitch", pitch}});
    EXPECT_EQ(Sound(result)["hands"][0]["side"], hand);
    const double level = Cos(Radians(pitch));
    const Vec3 aim = {level * Sin(Radians(yaw)), Sin(Radians(pitch)), level * Cos(Radians(yaw))};
    EXPECT_LT(Degrees(Angle(Pointing(*result), aim)), 0.1);
  }
}

TEST(WeaponStep, HoldsOnAMirroredBody) {
  Scene body = Body();
  body.nodes.push_back({.transform = Transform::FromParts({}, {0, 0, 0, 1}, {-1, 1, 1}), .children = body.roots});
  body.roots = {static_cast<int>(body.nodes.size()) - 1};
  const auto result = Arm(body, MakeSampleRifle());
  EXPECT_EQ(Sound(result)["hands"].size(), 2);
  EXPECT_GT(Pointing(*result).z, 0.999);
}

TEST(WeaponStep, KeepsThePoseBelowTheWaistAndTurnsTheHeadToTheAim) {
  Mannequin mannequin = MakeMannequin({.detail = 0});
  Scene& body = mannequin.scene;
  const int head = mannequin.roles[rig::Role::kHead], hips = mannequin.roles[rig::Role::kHips];
  Clip clip = rig::StockClip(body, rig::CharacterOf(body), mannequin.roles, rig::StockMotion::kCrouch);
  std::erase_if(clip.tracks, [&](const Track& track) { return track.node == head; });
  clip.tracks.push_back(
      {.node = head, .property = Property::kRotation, .times = {0}, .width = 4, .values = {0, 0.6F, 0, 0.8F}});
  rig::AddClip(body, clip);
  const auto result = Arm(body, MakeSampleRifle(), {{"pose", "crouch:0.5"}});
  Sound(result);
  const std::vector<Transform> rest = WorldTransforms(body), held = WorldTransforms(Played(*result));
  Pose(body, clip, 0.5);
  EXPECT_LT(Distance(held[hips].Point({}), WorldTransforms(body)[hips].Point({})), 1e-4);
  EXPECT_GT(Distance(held[hips].Point({}), rest[hips].Point({})), 0.02);
  EXPECT_GT((held[head] * InverseOrIdentity(rest[head])).Direction({0, 0, 1}).z, 0.95);
  EXPECT_GT(Pointing(*result).z, 0.999);
}

TEST(WeaponStep, TakesAsManyHandsAsTheWeaponOrTheUserAsks) {
  EXPECT_EQ(Sound(Arm(Body(), MakeSamplePistol()))["hands"].size(), 1);
  EXPECT_EQ(Sound(Arm(Body(), MakeSampleRifle(), {{"hands", 1}}))["hands"].size(), 1);
  EXPECT_EQ(Sound(Arm(Body(), MakeSampleSword()))["kind"], "melee");
  EXPECT_EQ(Sound(Arm(Body(), MakeSampleSword(), {{"hands", 2}, {"weapon_length", 1.4}}))["hands"].size(), 2);
  const Json pistol = Json::parse(Arm(Body(), MakeSamplePistol(), {{"hands", 2}}).value().report_json)["weapon"];
  EXPECT_NEAR(pistol["real_length_m"], 0.2, 0.01);
}

TEST(WeaponStep, OverridesMoveTheHoldAndBadOnesAreNamed) {
  const Scene body = Body(), rifle = MakeSampleRifle();
  const Json found = Sound(Arm(body, rifle));
  const auto at = [&](const char* part) { return VectorOf(found["parts"][part]["at"]); };
  const Json told = Sound(Arm(body, rifle,
                              {{"muzzle", "+z"},
                               {"weapon_up", "0,2,0"},
                               {"grip", Typed(at("grip"))},
                               {"handguard", Typed(at("handguard") - Vec3{0, 0, 0.03})},
                               {"stock", Typed(at("stock"))}}));
  for (const char* part : {"forward", "grip", "handguard", "stock"}) EXPECT_EQ(told["parts"][part]["by"], "user");
  EXPECT_LT(told["hand_separation_mm"], found["hand_separation_mm"]);

  const auto refused = [&](const Json& settings, const char* words) {
    EXPECT_THAT(Arm(body, rifle, settings), Fails(absl::StatusCode::kInvalidArgument, words)) << settings;
  };
  refused({{"muzzle", "x"}}, "--muzzle points across");
  refused({{"muzzle", "0,0,0"}}, "no direction");
  refused({{"muzzle", "z"}, {"weapon_up", "z"}}, "--weapon-up lies along");
  refused({{"grip", "5,5,5"}}, "not on the weapon");
  refused({{"grip", "1e,0,0"}}, "three numbers");
  refused({{"hands", 1}, {"handguard", Typed(at("handguard"))}}, "second hand");
  refused({{"muzzle", "z"}, {"grip", Typed(at("grip"))}, {"stock", Typed(at("handguard"))}}, "--stock");
}

}  // namespace
}  // namespace vix

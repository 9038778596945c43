#include <gmock/gmock.h>

#include "kernel/base/parallel.h"
#include "kernel/fit/item.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/sample/mannequin.h"
#include "kernel/sample/necklace.h"
#include "kernel/sample/ring.h"
#include "kernel/sample/weapons.h"
#include "kernel/scene/flatten.h"
#include "kernel/scene/pose.h"
#include "kernel/scene/reframe.h"
#include "kernel/spatial/winding_number.h"
#include "tests/support/khronos_validator.h"
#include "tests/support/rolled_bones.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/read_model.h"
#include "worker/jobs/fit.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using absl::StatusCode;

std::string GlbOf(const Scene& scene) { return WriteModel(scene, "glb")->bytes; }

absl::StatusOr<JobResult> Fit(const Scene& body, const Json& settings, const std::string& sidecar = "") {
  return RunWith(RunFit, GlbOf(body), settings, {"folder"},
                 {{"ring", GlbOf(MakeSampleRing())},
                  {"necklace", GlbOf(MakeSampleNecklace())},
                  {"rifle", GlbOf(MakeSampleRifle())},
                  {"sidecar", sidecar}});
}

JobResult FitAll(const Scene& body) {
  return Fit(body, {{"ring", "ring"}, {"necklace", "necklace"}, {"weapon", "rifle"}, {"weapon_length", 0.84}}).value();
}

Scene ModelIn(const JobResult& result, const std::string& name) {
  return ReadModel({.bytes = FileOf(result, name + ".glb")})->scene;
}

// By the winding number, which no fit uses.
int VerticesInside(const Scene& item, const Scene& body) {
  const WindingNumber winding(Flatten(body).soup);
  return static_cast<int>(
      std::ranges::count_if(Flatten(item).soup.positions, [&](const Vec3& p) { return winding.At(p) > 0.5; }));
}

TEST(FitJob, ABodyWithoutClipsGetsTheStockMotions) {
  Scene body = MakeMannequin({.detail = 0}).scene;
  body.clips.clear();
  EXPECT_EQ(ModelIn(Fit(body, {{"ring", "ring"}}).value(), "worn").clips.size(), rig::kStockMotions.size());
}

TEST(FitJob, WritesValidFilesOnTheBodysOwnSkeletonAndTheSameBytesAgain) {
  const Scene body = MakeMannequin().scene;
  const JobResult result = FitAll(body);
  for (const std::string name : {"ring", "cord", "pendant", "weapon"}) {
    const Scene item = ModelIn(result, name);
    ASSERT_EQ(item.meshes.size(), 1) << name;
    ASSERT_EQ(item.skins.size(), 1);
    EXPECT_EQ(item.skins[0].joints, body.skins[0].joints);
    if (name != "weapon") {
      EXPECT_EQ(VerticesInside(item, body), 0) << name;
    }
  }
  EXPECT_TRUE(IsValidGltf(FileOf(result, "cord.glb")));
  EXPECT_TRUE(IsValidGltf(FileOf(result, "worn.glb")));
  EXPECT_EQ(ModelIn(result, "worn").meshes.size(), 5);
  EXPECT_EQ(ModelIn(result, "worn").clips.at(0).name, "hold");
  EXPECT_EQ(Json::parse(FileOf(result, "report.json")), Json::parse(result.report_json));
  JobResult again;
  WithThreads(1, [&] { again = FitAll(body); });
  for (const char* name : {"worn.glb", "sheet.png", "report.json"})
    EXPECT_TRUE(FileOf(again, name) == FileOf(result, name)) << name;
}

TEST(FitJob, TheMountPutsTheItemsOwnFileWhereItsGlbIs) {
  Scene body = MakeMannequin({.build = MannequinBuild::kGoblin}).scene;
  RollBones(body, 4);
  const JobResult result = Fit(body, {{"weapon", "rifle"}}).value();
  const Json mount = Json::parse(FileOf(result, "report.json"))["weapon"]["mount"];
  const auto vector = [&](const char* key) { return Vec3{mount[key][0], mount[key][1], mount[key][2]}; };
  Mesh rifle = fit::ItemOf(MakeSampleRifle());
  fit::MoveItem(rifle, WorldTransforms(body)[mount["node"]] *
                           Transform::FromParts(vector("translation"), mount["rotation"], vector("scale")));
  const Box mounted = fit::SoupOf(rifle).Bounds(), written = ShownBounds(ModelIn(result, "weapon"));
  EXPECT_LT(Distance(mounted.low, written.low) + Distance(mounted.high, written.high), 1e-4);
}

TEST(FitJob, IsTheSameOnABodyThatIsRolledTurnedMovedAndInCentimetres) {
  const Scene body = MakeMannequin({.build = MannequinBuild::kWoman}).scene;
  Scene other = body;
  RollBones(other, 7);
  const Transform placing = Transform::FromParts({300, -20, 50}, {0, 0.3, 0, 0.9}, {100, 100, 100});
  other.nodes.push_back({.transform = placing, .children = other.roots});
  other.roots = {static_cast<int>(other.nodes.size()) - 1};
  const JobResult plain = FitAll(body), moved = FitAll(other);
  for (const char* name : {"ring", "cord", "pendant", "weapon"}) {
    const std::vector<Vec3> a = Flatten(ModelIn(plain, name)).soup.positions,
                            b = Flatten(ModelIn(moved, name)).soup.positions;
    ASSERT_EQ(a.size(), b.size()) << name;
    double worst = 0;
    for (size_t i = 0; i < a.size(); ++i) worst = std::max(worst, Distance(placing.Point(a[i]), b[i]));
    EXPECT_LT(worst, 0.02) << name;  // Centimetres.
  }
}

TEST(FitJob, FitsOnThePosedBodyWithItsCorrectiveShapes) {
  Mannequin mannequin = MakeMannequin();
  Scene& body = mannequin.scene;
  Clip clip = rig::StockClip(body, rig::CharacterOf(body), mannequin.roles, rig::StockMotion::kCrouch);
  clip.tracks.push_back(
      {.node = Instances(body)[0], .property = Property::kMorphWeights, .times = {0}, .width = 2, .values = {1, 3}});
  rig::AddClip(body, clip);
  const auto inside = [&](const Json& settings) {
    const JobResult result = Fit(body, settings).value();
    Scene posed = body, cord = ModelIn(result, "cord");
    Pose(posed, clip, 0.5);
    for (size_t node = 0; node < body.nodes.size(); ++node) cord.nodes[node].transform = posed.nodes[node].transform;
    return VerticesInside(cord, posed);
  };
  EXPECT_EQ(inside({{"necklace", "necklace"}, {"pose", "crouch:0.5"}}), 0);
  EXPECT_GT(inside({{"necklace", "necklace"}}), 0);
  EXPECT_THAT(Fit(body, {{"ring", "ring"}, {"pose", "run:0"}}), Fails(StatusCode::kInvalidArgument, "It has 'crouch'"));
  EXPECT_THAT(Fit(body, {{"ring", "ring"}, {"pose", "crouch:99"}}), Fails(StatusCode::kInvalidArgument, "lasts"));
}

TEST(FitJob, TakesItsBonesFromACorrectedSidecar) {
  const Scene body = MakeMannequin({.detail = 0}).scene;
  const Json settings = {{"ring", "ring"}, {"rig", "sidecar"}};
  const JobResult result =
      Fit(body, settings, R"({"leftRingProximal": "index_01_l", "leftRingIntermediate": "index_02_l"})").value();
  EXPECT_EQ(Json::parse(result.report_json)["ring"]["mount"]["bone"], "index_01_l");
  EXPECT_THAT(Fit(body, settings, R"({"leftRingProximal": null})"),
              Fails(StatusCode::kFailedPrecondition, "leftRingProximal"));
}

}  // namespace
}  // namespace vix

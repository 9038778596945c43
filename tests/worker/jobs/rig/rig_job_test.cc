#include <gmock/gmock.h>

#include "kernel/base/portable_math.h"
#include "kernel/rig/character.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/sample/mannequin.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"
#include "kernel/scene/reframe.h"
#include "tests/support/khronos_validator.h"
#include "tests/support/rolled_bones.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/read_model.h"
#include "worker/jobs/rig.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using absl::StatusCode;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

Scene Body(MannequinOptions options = {.detail = 0}) { return MakeMannequin(options).scene; }
std::string GlbOf(const Scene& scene) { return WriteModel(scene, "glb")->bytes; }
Scene Read(const std::string& bytes) { return ReadModel({.bytes = bytes})->scene; }
Json SidecarOf(const JobResult& result) { return Json::parse(BytesOf(result, "json")); }
Vec3 VectorOf(const Json& json) { return {json.at(0), json.at(1), json.at(2)}; }

Json SidecarOf(const Scene& scene) {
  return SidecarOf(RunWith(RunRig, GlbOf(scene), Json::object(), {"json"}).value());
}

absl::StatusOr<JobResult> Corrected(const Scene& scene, const std::string& text,
                                    std::vector<std::string> formats = {"json"}) {
  return RunWith(RunRig, GlbOf(scene), {{"roles", "fix.json"}}, std::move(formats), {{"fix.json", text}});
}

testing::AssertionResult MeetsSchema(const Json& sidecar) {
  const Scratch scratch;
  scratch.Write("in", sidecar.dump());
  const std::string command = "cd " + ShellWord(scratch.path()) + " && /usr/bin/python3 -m jsonschema -i in " +
                              ShellWord(SourceRoot() / "docs/rig.schema.json") + " >log 2>&1";
  return std::system(command.c_str()) == 0 ? testing::AssertionSuccess()
                                           : testing::AssertionFailure() << scratch.Read("log");
}

TEST(RigJob, WritesASidecarThatMeetsItsSchemaAndNamesTheTrueBones) {
  const Mannequin mannequin = MakeMannequin({.hair = true, .skirt = true, .detail = 0});
  Json sidecar = SidecarOf(mannequin.scene);
  EXPECT_TRUE(MeetsSchema(sidecar));
  for (const rig::Role role : rig::kAllRoles) {
    const std::string name(NameOf(role));
    if (mannequin.roles.Has(role)) {
      EXPECT_EQ(sidecar["roles"][name]["node"], mannequin.roles[role]) << name;
      EXPECT_EQ(sidecar["roles"][name]["path"].back(), mannequin.scene.nodes[mannequin.roles[role]].name);
    } else {
      EXPECT_THAT(sidecar["unknown"]["roles"], Contains(name));
    }
  }
  EXPECT_NEAR(sidecar["measurements"]["height"].get<double>(), 1.79, 1e-4);  // Without the hair.
  EXPECT_EQ(sidecar["facing"]["forward"], "+z");
  EXPECT_EQ(sidecar["surfaces"][0]["outline_mm"], 5);
  sidecar["roles"]["hips"].erase("by");
  EXPECT_FALSE(MeetsSchema(sidecar));
}

TEST(RigJob, CurlAxesCloseBothHandsWhateverTheBonesAxes) {
  for (const int seed : {1, 2, 3}) {
    Scene scene = Body();
    RollBones(scene, seed);
    if (seed == 3) Reframe(scene, {.turn = {{-1, 0, 0}}});
    const Json roles = SidecarOf(scene)["roles"];
    for (const std::string side : {"left", "right"}) {
      Scene closed = scene;
      for (const char* joint : {"Proximal", "Intermediate"}) {
        const Json& bone = roles[side + "Middle" + joint];
        TransformParts parts = PartsWithoutShear(closed.nodes[bone["node"]].transform);
        parts.rotation = Product(parts.rotation, TurnAbout(VectorOf(bone["axes"]["curl"]), Radians(45)));
        closed.nodes[bone["node"]].SetParts(parts);
      }
      // In an A-pose the palms face the thighs.
      const int tip = roles[side + "MiddleDistal"]["node"];
      const Vec3 before = WorldTransforms(scene)[tip].origin, after = WorldTransforms(closed)[tip].origin;
      EXPECT_LT(std::abs(after.x), std::abs(before.x) - 0.03) << side << seed;
      EXPECT_NEAR(after.z, before.z, 0.025);
    }
  }
}

TEST(RigJob, TurnsAndScalesAnyStanceToFaceForward) {
  const std::vector<Vec3> upright = rig::CharacterOf(Body()).mesh.positions;
  for (const auto& [turn, forward] : {std::pair{Transform{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}, "-x"},
                                      {Transform{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, "-z"},
                                      {Transform{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, "-y"}}) {
    Scene scene = Body();
    Reframe(scene, {.turn = turn, .scale = 100});
    const Json before = SidecarOf(scene);
    EXPECT_EQ(before["facing"]["forward"], forward);
    EXPECT_EQ(before["units"]["metres_per_unit"], 0.01);

    const JobResult result = RunWith(RunRig, GlbOf(scene), {{"face_forward", true}, {"height", 1.79}}).value();
    EXPECT_EQ(Json::parse(BytesOf(result, "rig.json"))["facing"]["forward"], "+z");
    const std::vector<Vec3> after = rig::CharacterOf(Read(BytesOf(result, "glb"))).mesh.positions;
    ASSERT_EQ(after.size(), upright.size());
    for (size_t i = 0; i < after.size(); ++i) ASSERT_LT(Distance(after[i], upright[i]), 1e-4);
  }
}

TEST(RigJob, AModelWithNoSkeletonGetsSurfacesAndAWarning) {
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  const JobResult result = RunWith(RunRig, triangle, {{"sheet", true}}, {"json"}).value();
  EXPECT_THAT(result.warnings, Contains(HasSubstr("no skeleton")));
  EXPECT_THAT(SidecarOf(result)["roles"], IsEmpty());
  EXPECT_EQ(SidecarOf(result)["surfaces"].size(), 1);
  EXPECT_THAT(SidecarOf(result)["unknown"]["measurements"], Contains("facing"));
  EXPECT_TRUE(MeetsSchema(SidecarOf(result)));
  EXPECT_THAT(RunWith(RunRig, triangle, {{"face_forward", true}}), Fails(StatusCode::kFailedPrecondition, "--roles"));
  EXPECT_THAT(RunWith(RunRig, triangle, Json::object(), {"vrm"}), Fails(StatusCode::kFailedPrecondition, "hips"));
}

TEST(RigJob, CorrectionsOverrideEachKindOfAnswer) {
  const Json sidecar = SidecarOf(Corrected(Body({.hair = true, .detail = 0}),
                                           "\xEF\xBB\xBF"
                                           R"({
    "roles": {"chest": "spine_01", "leftToes": null},
    "surfaces": [{"material": "Hair", "class": "accessory"}],
    "chains": [{"class": "other", "bones": ["pinky_01_l", "pinky_02_l"]}],
    "facing": {"forward": "-x"}})")
                                     .value());
  EXPECT_EQ(sidecar["roles"]["chest"]["bone"], "spine_01");
  EXPECT_EQ(sidecar["roles"]["chest"]["by"], "user");
  EXPECT_FALSE(sidecar["roles"].contains("leftToes"));
  EXPECT_EQ(sidecar["surfaces"][1]["outline_mm"], 9);
  EXPECT_EQ(sidecar["chains"][0]["bones"][1], "pinky_02_l");
  EXPECT_EQ(sidecar["facing"]["forward"], "-x");
}

TEST(RigJob, AnEditedSidecarIsTakenAtItsWord) {
  Json edited = SidecarOf(Body());
  edited["roles"].erase("leftRingProximal");
  std::swap(edited["roles"]["leftIndexDistal"]["bone"], edited["roles"]["rightIndexDistal"]["bone"]);
  const JobResult result = Corrected(Body(), edited.dump()).value();
  EXPECT_FALSE(SidecarOf(result)["roles"].contains("leftRingProximal"));
  EXPECT_EQ(SidecarOf(result)["roles"]["leftIndexDistal"]["bone"], "index_03_r");
  EXPECT_THAT(result.warnings, Contains(HasSubstr("their names are followed")));
}

TEST(RigJob, AWrongCorrectionIsRefusedByItsField) {
  const Scene body = Body();
  for (const auto& [text, words] :
       {std::pair{R"({"roles": {"hip": "pelvis"}})", "roles.hip"},
        {R"({"hips": "Pelvis2"})", "no bone 'Pelvis2'"},
        {R"({"hips": "下半身\u00a0"})", R"(no bone '下半身\xc2\xa0')"},
        {R"({"hips": 9000})", "the model has only"},
        {R"({"hips": "pelvis", "spine": "pelvis"})", "already has the role hips"},
        {R"({"role": {}})", "'role' is not one of"},
        {R"({"surfaces": [{"material": "Skin", "class": "fur"}]})", "surfaces[0].class"},
        {R"({"surfaces": [{"mesh": "Cape", "class": "cloth"}]})", "no surface with mesh 'Cape'. Its meshes are '"},
        {R"({"surfaces": [{"material": "skin", "class": "cloth"}]})", "material 'skin'. Its materials are 'Skin'"},
        {R"({"Hips": 0})", "rightRingProximal. Write hips"},
        {R"({"pelvis": "pelvis"})", "not one of VRM 1.0's roles"},
        {R"({"chains": [{"class": "tail", "bones": ["head", "pelvis"]}]})", "not below"},
        {R"({"facing": {"forward": "+z", "up": "-z"}})", "different axes"},
        {"[]", "one JSON object"},
        {"", "fix.json is empty"}}) {
    EXPECT_THAT(Corrected(body, text), Fails(StatusCode::kInvalidArgument, words)) << text;
  }
  EXPECT_THAT(Corrected(body, R"({"version": 2})"), Fails(StatusCode::kUnimplemented, "Upgrade Vix"));
}

TEST(RigJob, AStyleChangesItsClassAlone) {
  const auto styled = [](const std::string& text) {
    return RunWith(RunRig, GlbOf(Body({.hair = true, .detail = 0})), {{"style", "s"}}, {"json"}, {{"s", text}});
  };
  const Json surfaces = SidecarOf(styled(R"({"hair": {"outline_mm": 0.5, "shading": "silk"}})").value())["surfaces"];
  EXPECT_EQ(surfaces[0]["outline_mm"], 5);
  EXPECT_EQ(surfaces[1]["outline_mm"], 0.5);
  EXPECT_EQ(surfaces[1]["shading"], "silk");
  EXPECT_THAT(styled(R"({"hair": {"outline_mm": -1}})"), Fails(StatusCode::kInvalidArgument, "hair.outline_mm"));
}

TEST(RigJob, AVrmThatItWritesIsValidAndIsThenTrustedOverItsNames) {
  const std::string vrm = BytesOf(Corrected(Body(), R"({"leftToes": null})", {"vrm"}).value(), "vrm");
  EXPECT_TRUE(IsValidGltf(vrm));
  Scene avatar = Read(vrm);
  const Json truth = SidecarOf(Body())["roles"];
  std::swap(avatar.nodes[truth["leftHand"]["node"]].name, avatar.nodes[truth["head"]["node"]].name);
  const Json roles = SidecarOf(avatar)["roles"];
  EXPECT_EQ(roles["leftHand"]["node"], truth["leftHand"]["node"]);
  EXPECT_EQ(roles["leftHand"]["by"], "vrm");

  const Scene corrected = Read(BytesOf(Corrected(avatar, R"({"upperChest": null})", {"vrm"}).value(), "vrm"));
  EXPECT_THAT(avatar.annex.json, HasSubstr("upperChest"));
  EXPECT_THAT(corrected.annex.json, testing::Not(HasSubstr("upperChest")));
}

TEST(RigJob, ReadsTheThumbsOfVrm0AndPassesOverBrokenEntries) {
  Mannequin mannequin = MakeMannequin({.detail = 0});
  const int root_of_thumb = mannequin.roles[rig::Role::kLeftThumbMetacarpal];
  const Json bones = {{{"bone", "leftThumbProximal"}, {"node", root_of_thumb}}, {{"bone", "hips"}, {"node", 5000}}, 7};
  mannequin.scene.annex.json = Json{{"extensions", {{"VRM", {{"humanoid", {{"humanBones", bones}}}}}}}}.dump();
  const JobResult result = RunWith(RunRig, GlbOf(mannequin.scene), Json::object(), {"json"}).value();
  const Json roles = SidecarOf(result)["roles"];
  EXPECT_EQ(roles["leftThumbMetacarpal"]["node"], root_of_thumb);
  EXPECT_EQ(roles["leftThumbMetacarpal"]["by"], "vrm");
  EXPECT_EQ(roles["hips"]["by"], "name");
  EXPECT_THAT(result.warnings, Contains(HasSubstr("'hips'")));
}

TEST(RigJob, TakesTheNamedClipsOfAnotherRigAndDrivesTwistBonesInThem) {
  Mannequin donor = MakeMannequin({.detail = 0});
  const rig::Character character = rig::CharacterOf(donor.scene);
  for (const rig::StockMotion motion : rig::kStockMotions) {
    rig::AddClip(donor.scene, rig::StockClip(donor.scene, character, donor.roles, motion));
  }
  const auto run = [&](const std::string& clip) {
    return RunWith(RunRig, GlbOf(Body({.build = MannequinBuild::kDwarf, .detail = 0})),
                   {{"clips", "donor"}, {"clip", clip}, {"spread_twist", true}, {"share_normals", true}},
                   {"glb", "json"}, {{"donor", GlbOf(donor.scene)}});
  };
  const JobResult result = run("walk").value();
  EXPECT_TRUE(IsValidGltf(BytesOf(result, "glb")));
  const Scene dwarf = Read(BytesOf(result, "glb"));
  ASSERT_EQ(dwarf.clips.size(), 1);
  const Json sidecar = SidecarOf(result);
  EXPECT_TRUE(MeetsSchema(sidecar));
  EXPECT_GT(std::ranges::count(dwarf.clips[0].tracks, sidecar["twists"].at(0)["node"].get<int>(), &Track::node), 0);
  for (const double seconds : {0.1, 0.4, 0.7}) {
    Scene posed = dwarf;
    Pose(posed, dwarf.clips[0], seconds);
    EXPECT_NEAR(ShownBounds(posed).low.y, 0, 0.01);
  }
  EXPECT_THAT(run("run"), Fails(StatusCode::kInvalidArgument, "donor: It has no clip 'run'. It has 'walk', "));
}

TEST(RigJob, ASecondRunFindsTheGrownChainsAndGrowsNoMore) {
  const Json all = {{"grow_cloth", "all"}};
  const JobResult first = RunWith(RunRig, GlbOf(Body({.hair = true, .skirt = true})), all, {"glb", "json"}).value();
  const JobResult second = RunWith(RunRig, BytesOf(first, "glb"), all, {"glb", "json"}).value();
  EXPECT_GT(SidecarOf(first)["chains"].size(), 10);
  EXPECT_EQ(SidecarOf(first)["chains"], SidecarOf(second)["chains"]);
  EXPECT_EQ(Read(BytesOf(first, "glb")).nodes.size(), Read(BytesOf(second, "glb")).nodes.size());
}

}  // namespace
}  // namespace vix

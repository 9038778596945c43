// Rigs that are not built as the mannequin is, through the whole job.
#include <gmock/gmock.h>

#include "kernel/base/portable_math.h"
#include "kernel/rig/character.h"
#include "kernel/rig/motion/recorder.h"
#include "kernel/rig/motion/stock_motions.h"
#include "kernel/sample/mannequin.h"
#include "kernel/scene/decompose.h"
#include "kernel/scene/pose.h"
#include "tests/support/khronos_validator.h"
#include "tests/support/rolled_bones.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/read_model.h"
#include "worker/jobs/import.h"
#include "worker/jobs/rig.h"

namespace vix::rig {
namespace {

using Json = nlohmann::json;
using absl::StatusCode;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using enum Role;

std::string GlbOf(const Scene& scene) { return WriteModel(scene, "glb")->bytes; }
Scene ModelOf(const JobResult& result, const std::string& format = "glb") {
  return ReadModel({.bytes = BytesOf(result, format)})->scene;
}
Json SidecarOf(const JobResult& result) { return Json::parse(BytesOf(result, "rig.json")); }

Character Posed(Scene scene, double seconds) {
  Pose(scene, scene.clips.at(0), seconds);
  return CharacterOf(scene);
}

double Farthest(const Character& a, const Character& b, double scale = 1) {
  double farthest = 0;
  for (size_t i = 0; i < a.mesh.positions.size(); ++i) {
    farthest = std::max(farthest, Distance(scale * a.mesh.positions[i], b.mesh.positions.at(i)));
  }
  return farthest;
}

class OddRig : public testing::Test {
 protected:
  absl::StatusOr<JobResult> Rig(const Json& settings = Json::object(), const std::string& format = "glb",
                                const std::string& file = "") const {
    return RunWith(RunRig, GlbOf(scene_), settings, {format}, {{"file", file}});
  }

  int Root() const { return SkeletonOf(scene_).parents[roles_[kHips]]; }
  Vec3 At(Role role) const { return SkeletonOf(scene_).At(roles_[role]); }

  void Hang(int node, int parent) {
    const std::vector<Transform> world = WorldTransforms(scene_);
    for (Node& other : scene_.nodes) std::erase(other.children, node);
    scene_.nodes[parent].children.push_back(node);
    scene_.nodes[node].SetParts(PartsWithoutShear(*Invert(world[parent]) * world[node]));
  }

  int AddBone(const std::string& name, int parent, const Vec3& at) {
    const int node = static_cast<int>(scene_.nodes.size());
    scene_.nodes.push_back({.name = name, .transform = {.origin = at}});
    Hang(node, parent);
    scene_.skins[0].joints.push_back(node);
    scene_.skins[0].inverse_bind.push_back({.origin = -at});
    return node;
  }

  // The last bone takes the role's weights on the vertices that are nearer to `near` than to `far`.
  void GiveWeights(Role role, const Vec3& near, const Vec3& far) {
    VertexSet& set = scene_.meshes[0].vertex_sets[0];
    for (size_t i = 0; i < set.influences.joints.size(); ++i) {
      int& joint = set.influences.joints[i];
      const Vec3& at = set.positions[i / set.influences.width];
      if (scene_.skins[0].joints[joint] == roles_[role] && Distance(at, near) < Distance(at, far)) {
        joint = static_cast<int>(scene_.skins[0].joints.size()) - 1;
      }
    }
  }

  void AddAttack() { AddClip(scene_, StockClip(scene_, CharacterOf(scene_), roles_, kStockMotions.back())); }

  // Rolls the left wrist by 120 degrees in a second.
  void AddRoll() {
    Puppet puppet(scene_, CharacterOf(scene_), roles_);
    Recorder recorder;
    recorder.Add(0, puppet.Nodes());
    puppet.Turn(kLeftHand, Normalized(At(kLeftHand) - At(kLeftLowerArm)), Radians(120));
    recorder.Add(1, puppet.Nodes());
    AddClip(scene_, std::move(recorder).Finish(scene_, "roll"));
  }

  Mannequin body_ = MakeMannequin({.detail = 0});
  Scene& scene_ = body_.scene;
  const RoleMap& roles_ = body_.roles;
};

TEST_F(OddRig, HeightScalesSpringsOfBothVersionsInBothJobsAndOnlyOnce) {
  const Json annex = Json::parse(R"({"extensions": {
    "VRMC_springBone": {"specVersion": "1.0", "springs": [{"joints": [{"node": 2, "hitRadius": 0.02}]}],
      "colliders": [{"node": 1, "shape": {"capsule": {"offset": [0, 0.2, 0], "tail": [0, 0.4, 0], "radius": 0.1}}}]},
    "VRM": {"secondaryAnimation": {"boneGroups": [{"hitRadius": 0.02, "bones": [2]}],
      "colliderGroups": [{"node": 1, "colliders": [{"offset": {"x": 0, "y": 0.2, "z": 0}, "radius": 0.1}]}]}}}})");
  for (const bool camera : {false, true}) {
    Json root = annex;
    if (camera) {
      root["cameras"] = Json::parse(R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])");
      scene_.nodes[1].annex.json = R"({"camera":0})";
    }
    scene_.annex.json = root.dump();
    const Json half = {{"height", 0.895}};
    for (const JobResult& result : {Rig(half).value(), RunWith(RunImport, GlbOf(scene_), half).value()}) {
      const Scene scaled = ModelOf(result);
      EXPECT_LT(Farthest(CharacterOf(scene_), CharacterOf(scaled), 0.5), 1e-5);
      const double unit = Length(WorldTransforms(scaled)[1].y);
      EXPECT_NEAR(unit, camera ? 0.5 : 1, 1e-5);
      const Json all = Json::parse(scaled.annex.json)["extensions"];
      const Json &v1 = all["VRMC_springBone"], &v0 = all["VRM"]["secondaryAnimation"];
      const Json &capsule = v1["colliders"][0]["shape"]["capsule"], &sphere = v0["colliderGroups"][0]["colliders"][0];
      EXPECT_NEAR(capsule["radius"].get<double>(), 0.05, 1e-5);
      EXPECT_NEAR(sphere["radius"].get<double>(), 0.05, 1e-5);
      EXPECT_NEAR(unit * capsule["tail"][1].get<double>(), 0.2, 1e-5);
      EXPECT_NEAR(unit * sphere["offset"]["y"].get<double>(), 0.1, 1e-5);
      EXPECT_NEAR(v1["springs"][0]["joints"][0]["hitRadius"].get<double>(), 0.01, 1e-5);
      EXPECT_NEAR(v0["boneGroups"][0]["hitRadius"].get<double>(), 0.01, 1e-5);
      EXPECT_TRUE(BytesOf(RunWith(RunRig, GlbOf(scaled), half).value(), "glb") == GlbOf(scaled));
    }
  }
}

TEST_F(OddRig, WeightedBonesBesideRigifysOrgBonesMoveWithTheBody) {
  const Scene plain = scene_;
  AddAttack();
  const std::string clips = GlbOf(scene_);
  scene_ = plain;
  const Character wanted = Posed(ModelOf(Rig({{"clips", "file"}}, "glb", clips).value()), 0.5);
  const int trunk = AddBone("ORG-spine", Root(), At(kUpperChest));
  Hang(roles_[kLeftUpperArm], AddBone("ORG-clavicle_l", trunk, At(kLeftShoulder)));
  Hang(roles_[kLeftShoulder], trunk);
  AddBone("DEF-breast", trunk, Lerp(At(kUpperChest), At(kNeck), 0.3) + Vec3{0, 0, 0.05});
  GiveWeights(kUpperChest, {0, 0, 1}, {0, 0, -1});
  const JobResult result = Rig({{"clips", "file"}}, "glb", clips).value();
  EXPECT_EQ(SidecarOf(result)["roles"]["leftShoulder"]["node"], roles_[kLeftShoulder]);
  EXPECT_LT(Farthest(wanted, Posed(ModelOf(result), 0.5)), 0.01);
}

TEST_F(OddRig, AFingerBesideItsHandIsWarnedOfDrawnAndLeftOutOfAVrm) {
  const auto sheet = [&] { return Rig({{"sheet", true}})->artefacts.back().bytes; };
  EXPECT_THAT(Rig()->warnings, Not(Contains(HasSubstr("does not carry"))));
  const std::string before = sheet();
  Hang(roles_[kLeftRingProximal], roles_[kLeftLowerArm]);
  EXPECT_TRUE(sheet() != before);
  const JobResult result = Rig(Json::object(), "vrm").value();
  EXPECT_THAT(result.warnings, Contains(HasSubstr("is leftHand but does not carry leftRingProximal: a runtime")));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("leaves out these roles")));
  EXPECT_THAT(ModelOf(result, "vrm").annex.json, Not(HasSubstr("leftRing")));
  EXPECT_THAT(ModelOf(result, "vrm").annex.json, HasSubstr("rightRing"));
}

TEST_F(OddRig, AVrmGetsLooseLegsAndFeetUnderTheirParentsAndPlaysAsBefore) {
  for (const Role role : {kLeftUpperLeg, kRightUpperLeg, kLeftFoot, kRightFoot}) Hang(roles_[role], Root());
  RollBones(scene_, 1);
  AddAttack();
  const JobResult result = Rig(Json::object(), "vrm").value();
  EXPECT_TRUE(IsValidGltf(BytesOf(result, "vrm")));
  const Scene avatar = ModelOf(result, "vrm");
  EXPECT_EQ(SkeletonOf(avatar).parents[roles_[kLeftFoot]], roles_[kLeftLowerLeg]);
  EXPECT_EQ(SkeletonOf(avatar).parents[roles_[kRightUpperLeg]], roles_[kHips]);
  EXPECT_LT(Farthest(CharacterOf(scene_), CharacterOf(avatar)), 1e-5);
  for (const double time : {0.0, 0.31, 0.77}) EXPECT_LT(Farthest(Posed(scene_, time), Posed(avatar, time)), 0.003);

  scene_.clips.clear();
  TransformParts parts = PartsOf(scene_.nodes[roles_[kLeftLowerLeg]]);
  parts.scale = {1, 1.5, 1};
  scene_.nodes[roles_[kLeftLowerLeg]].SetParts(parts);
  EXPECT_THAT(Rig(Json::object(), "vrm"), Fails(StatusCode::kFailedPrecondition, "leftFoot below leftLowerLeg"));
}

TEST_F(OddRig, AVrmsHipsAreTheJointThatCarriesLegsAndSpine) {
  const int centre = AddBone("centre", Root(), At(kHips) - Vec3{0, 0.1, 0});
  for (const Role role : {kHips, kLeftUpperLeg, kRightUpperLeg}) Hang(roles_[role], centre);
  EXPECT_EQ(SidecarOf(Rig().value())["roles"]["hips"]["node"], roles_[kHips]);
  const Scene avatar = ModelOf(Rig(Json::object(), "vrm").value(), "vrm");
  EXPECT_EQ(Json::parse(avatar.annex.json)["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["hips"]["node"], centre);
  EXPECT_EQ(SkeletonOf(avatar).parents, SkeletonOf(scene_).parents);
}

TEST_F(OddRig, ASecondCharacterIsSkipped) {
  const Scene first = scene_;
  const int count = static_cast<int>(first.nodes.size());
  for (Node node : first.nodes) {
    for (int& child : node.children) child += count;
    if (node.skin != kNone) node.skin = 1;
    scene_.nodes.push_back(node);
  }
  scene_.skins.push_back({.joints = first.skins[0].joints, .inverse_bind = first.skins[0].inverse_bind});
  for (int& joint : scene_.skins[1].joints) joint += count;
  for (const int root : first.roots) scene_.roots.push_back(root + count);
  scene_.nodes[Root() + count].SetParts({.translation = {2, 0.5, 0}});
  const Json sidecar = SidecarOf(Rig().value());
  EXPECT_NEAR(sidecar["measurements"]["height"].get<double>(), 1.79, 1e-4);
  EXPECT_EQ(sidecar["skipped"].size(), 1);
}

TEST_F(OddRig, ImpossibleCorrectionsAreWarnedOf) {
  const auto warnings = [&](const Json& roles) { return Rig({{"roles", "file"}}, "glb", roles.dump())->warnings; };
  EXPECT_THAT(warnings({{"hips", Instances(scene_).front()}}), Contains(HasSubstr("no joints")));
  for (const Role left : {kLeftHand, kLeftUpperArm}) {
    const Role right = OnSide(left, Side::kRight);
    EXPECT_THAT(warnings({{NameOf(left), roles_[right]}, {NameOf(right), roles_[left]}}),
                Contains(HasSubstr("may be swapped")));
    EXPECT_THAT(warnings({{NameOf(left), roles_[left]}, {"hips", roles_[kHips]}}), testing::IsEmpty());
  }
}

TEST_F(OddRig, AScaleOfZeroKeepsTheFingersAndLeavesNoHeight) {
  AddAttack();
  const std::string clips = GlbOf(scene_);
  scene_.nodes[roles_[kLeftHand]].SetParts({.translation = At(kLeftHand) - At(kLeftLowerArm), .scale = {}});
  EXPECT_EQ(SidecarOf(Rig().value())["roles"]["leftMiddleDistal"]["node"], roles_[kLeftMiddleDistal]);
  scene_.nodes[roles_[kHips]].SetParts({.translation = At(kHips), .scale = {}});
  EXPECT_THAT(SidecarOf(Rig().value())["unknown"]["measurements"], Contains("height"));
  EXPECT_THAT(Rig({{"clips", "file"}}, "glb", clips), Fails(StatusCode::kInvalidArgument, "model: The "));
}

TEST_F(OddRig, CubicKeysAreRetargetedAlongTheirCurves) {
  const Scene plain = scene_;
  // Both keys are at rest, so only the tangents move the arm.
  AddClip(scene_, {.tracks = {{.node = roles_[kLeftUpperArm],
                               .property = Property::kRotation,
                               .interpolation = Interpolation::kCubicSpline,
                               .times = {0, 1},
                               .width = 4,
                               .values = {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, -2, 0, 0, 0, 0, 1, 0, 0, 0, 0}}}});
  const Scene source = std::exchange(scene_, plain);
  const Scene copy = ModelOf(Rig({{"clips", "file"}}, "glb", GlbOf(source)).value());
  EXPECT_GT(Farthest(CharacterOf(plain), Posed(copy, 0.5)), 0.4);
  for (const double time : {0.11, 0.5, 0.85}) EXPECT_LT(Farthest(Posed(source, time), Posed(copy, time)), 0.005);
}

TEST_F(OddRig, UnrealsOwnTwistBoneIsDrivenAndConstrainedWithItsWeightsKept) {
  const Vec3 elbow = At(kLeftLowerArm), wrist = At(kLeftHand), axis = Normalized(wrist - elbow);
  const int twist = AddBone("lowerarm_twist_01_l", roles_[kLeftLowerArm], Lerp(elbow, wrist, 0.6));
  GiveWeights(kLeftLowerArm, wrist, elbow);
  Node& bone = scene_.nodes[twist];
  bone.SetParts({.translation = bone.transform.origin, .rotation = TurnBetween({-1, 0, 0}, axis)});
  scene_.skins[0].inverse_bind.back() = *Invert(WorldTransforms(scene_)[twist]);
  AddRoll();
  const JobResult result = Rig({{"spread_twist", true}}).value();
  const Scene spread = ModelOf(result);
  EXPECT_EQ(spread.nodes.size(), scene_.nodes.size() + 3);  // For the right arm.
  const Json constraint = Json::parse(spread.nodes[twist].annex.json)["extensions"]["VRMC_node_constraint"];
  const Json& roll = constraint["constraint"]["roll"];
  EXPECT_EQ(roll["source"], roles_[kLeftHand]);
  EXPECT_EQ(roll["rollAxis"], "X");
  const double weight = roll["weight"];
  EXPECT_NEAR(weight, 0.75, 0.15);
  const Vec3 wanted = Turned(TurnAbout(axis, weight * Radians(120)), WorldTransforms(spread)[twist].y);
  EXPECT_LT(Distance(Posed(spread, 1).skeleton.world[twist].y, wanted), 1e-3);
  EXPECT_TRUE(IsValidGltf(BytesOf(result, "glb")));

  scene_ = spread;
  scene_.nodes[twist].annex.json = R"({"extensions":{"VRMC_node_constraint":{"specVersion":"mine"}}})";
  EXPECT_THAT(ModelOf(Rig({{"spread_twist", true}}).value()).nodes[twist].annex.json, HasSubstr("mine"));
}

TEST_F(OddRig, RigifysLowerHalfOfAForearmGetsTheTwistBonesAndTheHandStays) {
  const Vec3 elbow = At(kLeftLowerArm), wrist = At(kLeftHand);
  const int half = AddBone("lowerarm_l.001", roles_[kLeftLowerArm], Lerp(elbow, wrist, 0.5));
  GiveWeights(kLeftLowerArm, wrist, elbow);
  Hang(roles_[kLeftHand], half);
  AddRoll();
  const JobResult result = Rig({{"spread_twist", true}}).value();
  const Scene spread = ModelOf(result);
  EXPECT_EQ(spread.nodes[half].children.size(), 4);
  EXPECT_NEAR(SidecarOf(result)["twists"][0]["share"].get<double>(), 1.0 / 3, 1e-3);
  const Character rest = CharacterOf(scene_), before = Posed(scene_, 1), after = Posed(spread, 1);
  EXPECT_LT(Farthest(rest, CharacterOf(spread)), 1e-5);
  EXPECT_LT(Distance(before.skeleton.At(roles_[kLeftThumbDistal]), after.skeleton.At(roles_[kLeftThumbDistal])), 1e-5);
  const auto least_radius_kept = [&](const Character& posed) {
    const auto radius = [&](const Vec3& point) { return Length(Cross(point - elbow, wrist - elbow)); };
    double least = 1;
    for (size_t i = 0; i < rest.mesh.positions.size(); ++i) {
      if (Distance(rest.mesh.positions[i], Lerp(elbow, wrist, 0.7)) > 0.12) continue;
      least = std::min(least, radius(posed.mesh.positions[i]) / radius(rest.mesh.positions[i]));
    }
    return least;
  };
  EXPECT_GT(least_radius_kept(after), least_radius_kept(before) + 0.2);
}

}  // namespace
}  // namespace vix::rig

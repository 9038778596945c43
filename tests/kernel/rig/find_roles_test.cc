#include "kernel/rig/find_roles.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tests/kernel/rig/stick_body.h"

namespace vix::rig {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using enum Role;

struct Build {
  int fingers = 5;
  bool metacarpals = false, twists = false, ends = false, loose_feet = false, clutter = false;
};

void AddHand(StickBody& body, Side side, double x, const Build& build) {
  const int hand = body.truth[OnSide(kLeftHand, side)];
  for (int i = 0; i < build.fingers; ++i) {
    const Finger finger = build.fingers == 4 && i == 3 ? Finger::kLittle : kFingers[i];
    Vec3 at = i == 0 ? Vec3{0.74 * x, 1.43, 0.03} : Vec3{0.81 * x, 1.44, 0.055 - 0.022 * i};
    const Vec3 step = i == 0 ? Vec3{0.024 * x, -0.006, 0.022} : Vec3{0.03 * x, 0, 0};
    int parent = hand;
    if (build.metacarpals && i > 0) parent = body.Add({"", hand, {0.74 * x, 1.44, at.z / 2}, at, 0.01});
    for (int joint = 0; joint < 3; ++joint, at += step) {
      parent = body.Add(FingerRole(side, finger, joint), {"", parent, at, at + step, 0.009});
    }
    if (build.ends) body.Add({"", parent, at, at});
  }
}

void AddSide(StickBody& body, Side side, const Build& build) {
  const double x = side == Side::kLeft ? 1 : -1;
  const auto add = [&](Role role, int parent, const Vec3& from, const Vec3& to, double radius, bool twist = false) {
    const int node = body.Add(OnSide(role, side), {"", parent, from, to, radius});
    return twist && build.twists ? body.Add({"", node, Lerp(from, to, 0.5), to, radius}) : node;
  };
  const Vec3 arm{0.18 * x, 1.44, 0}, elbow{0.46 * x, 1.44, -0.01}, wrist{0.72 * x, 1.44, 0};
  int node = add(kLeftShoulder, body.truth[kUpperChest], {0.03 * x, 1.45, 0}, arm, 0.04);
  node = add(kLeftUpperArm, node, arm, elbow, 0.05, true);
  node = add(kLeftLowerArm, node, elbow, wrist, 0.04, true);
  add(kLeftHand, node, wrist, {(build.fingers > 0 ? 0.81 : 0.9) * x, 1.44, 0}, 0.03);
  AddHand(body, side, x, build);
  const Vec3 knee{0.1 * x, 0.51, 0.01}, ankle{0.1 * x, 0.09, 0}, ball{0.1 * x, 0.02, 0.12}, tip{0.1 * x, 0.02, 0.19};
  node = add(kLeftUpperLeg, body.truth[kHips], {0.09 * x, 0.93, 0}, knee, 0.08, true);
  node = add(kLeftLowerLeg, node, knee, ankle, 0.05, true);
  node = add(kLeftFoot, build.loose_feet ? 0 : node, ankle, ball, 0.04);
  node = add(kLeftToes, node, ball, tip, 0.03);
  if (build.ends) body.Add({"", node, tip, tip});
  add(kLeftEye, body.truth[kHead], {0.03 * x, 1.69, 0.07}, {0.03 * x, 1.69, 0.09}, 0.012);
  if (!build.clutter) return;
  body.AddChain(body.truth[kHead], {0.09 * x, 1.75, -0.04}, {0.03 * x, -0.15, -0.02}, 6, 0.04);
  body.AddChain(body.truth[kUpperChest], {0.08 * x, 1.35, 0.06}, {0, 0, 0.04}, 2, 0.05);
  body.AddChain(body.truth[kUpperChest], {0.14 * x, 1.45, -0.1}, {0.01 * x, -0.27, -0.03}, 4, 0.1);
  for (const double z : {-0.1, 0.0, 0.1}) {
    body.AddChain(body.truth[kHips], {0.13 * x, 0.98, z}, {0.04 * x, -0.22, 0.4 * z}, 4, 0.08);
  }
  for (const Vec3& at : {ankle, wrist, knee + Vec3{0, 0, 0.5}}) body.Add({"", 0, at, at});
}

// With no names, facing +z in a T pose.
StickBody Human(const Build& build = {}) {
  StickBody body;
  int node = body.Add(StickBody::Stick{});
  const std::array heights = {0.97, 1.07, 1.19, 1.32, 1.51, 1.61, 1.82};
  const std::array radii = {0.14, 0.13, 0.14, 0.15, 0.05, 0.1};
  for (int i = 0; i < 6; ++i)
    node = body.Add(kAllRoles[i], {"", node, {0, heights[i], 0}, {0, heights[i + 1], 0}, radii[i]});
  if (build.ends) body.Add({"", node, {0, 1.82, 0}, {0, 1.82, 0}});
  for (const Side side : kSides) AddSide(body, side, build);
  if (build.clutter) body.AddChain(body.truth[kHips], {0, 0.95, -0.1}, {0, -0.08, -0.12}, 7, 0.04);
  return body;
}

// Names with | between them: six from hips to head, the eye, four of the leg, four of the arm, and five fingers.
// A < stands for the side, and a # for the joint's number.
struct Family {
  std::string names, left = "L", right = "R";
  std::array<std::string, 3> joints = {"1", "2", "3"};
};

StickBody Named(StickBody body, const Family& family) {
  const std::vector<std::string> names = absl::StrSplit(family.names, '|');
  for (const Role role : kAllRoles) {
    if (!body.truth.Has(role)) continue;
    const int place = static_cast<int>(OnSide(role, Side::kLeft)),
              finger = place - static_cast<int>(kLeftThumbMetacarpal);
    const std::string& name = names.at(finger >= 0 ? 15 + finger / 3 : place - (role > kJaw ? 1 : 0));
    body[role].name = absl::StrReplaceAll(name, {{"<", SideOf(role) == Side::kLeft ? family.left : family.right},
                                                 {"#", family.joints[std::max(finger, 0) % 3]}});
  }
  return body;
}

const std::vector<Family>& Families() {
  static const std::vector<Family> families = {
      {"m1:Hips|m1:Spine|m1:Spine1|m1:Spine2|m1:Neck|m1:Head|m1:<Eye|m1:<UpLeg|m1:<Leg|m1:<Foot|m1:<ToeBase|m1:<"
       "Shoulder|"
       "m1:<Arm|m1:<ForeArm|m1:<Hand|<HandThumb#_07|<HandIndex#|<HandMiddle#|<HandRing#|<HandPinky#",
       "Left", "Right"},
      {"spine|spine.001|spine.002|spine.003|spine.004|spine.006|eye.<|DEF-thigh.<|DEF-shin.<|DEF-foot.<|DEF-toe.<|"
       "shoulder.<|upper_arm.<|forearm.<|hand.<|thumb.0#.<|f_index.0#.<|f_middle.0#.<|f_ring.0#.<|f_pinky.0#.<"},
      {"J_Bip_C_Hips|J_Bip_C_Spine|J_Bip_C_Chest|J_Bip_C_UpperChest|J_Bip_C_Neck|J_Bip_C_Head|J_Adj_<_FaceEye|<_"
       "UpperLeg|"
       "<_LowerLeg|<_Foot|<_ToeBase|<_Shoulder|<_UpperArm|<_LowerArm|<_Hand|<_Thumb#|<_Index#|<_Middle#|<_Ring#|<_"
       "Little#"},
      {"Hips|Spine|Chest|Upper "
       "Chest|Neck|Head|Eye_<|Leg_<|Knee_<|Ankle_<|Toe_<|Shoulder_<|Arm_<|Elbow_<|Wrist_<|Thumb#_<|"
       "IndexFinger#_<|MiddleFinger#_<|RingFinger#_<|LittleFinger#_<_Armature"},
      {"pelvis|spine_01|spine_02|spine_03|neck_01|head|eye_<|thigh_<|calf_<|foot_<|ball_<|clavicle_<|upperarm_<|"
       "lowerarm_<|hand_<|thumb_0#_<|index_0#_<|middle_0#_<|ring_0#_<|pinky_0#_<",
       "l", "r"},
      {"Bip01 Pelvis|Bip01 Spine|Bip01 Spine1|Bip01 Spine2|Bip01 Neck|Bip01 Head|Bip01 <Eye|Bip01 < Thigh|Bip01 < Calf|"
       "Bip01 < Foot|Bip01 < Toe0|Bip01 < Clavicle|ValveBiped.Bip01_<_UpperArm|Bip01 < Forearm|Bip01 < Hand|"
       "< Finger0#|< Finger1#|< Finger2#|< Finger3#|< Finger4#",
       "L",
       "R",
       {"", "1", "2"}},
      {"下半身|上半身|上半身２|上半身３|首|頭|<目|<足D|<ひざD|<足首D|<足先ＥＸ|<肩|<腕|<ひじ|<手首|<親指#|<人指#|<中指#"
       "|<薬指#|<小指#",
       "左",
       "右",
       {"１", "２", "３"}},
      {"hip|abdomenLower|chestLower|chestUpper|neckLower|head|<Eye|<ThighBend|<Shin|<Foot|<Toe|<Collar|<ShldrBend|"
       "<ForearmBend|<Hand|<Thumb#|<Index#|<Mid#|<Ring#|<Pinky#",
       "l", "r"},
      {"CC_Base_Hip|CC_Base_Waist|CC_Base_Spine01|CC_Base_Spine02|CC_Base_Neck|CC_Base_Head|CC_Base_<_Eye|<_Thigh|<_"
       "Calf|"
       "<_Foot|<_ToeBase|<_Clavicle|<_Upperarm|<_Forearm|<_Hand|<_Thumb#|<_Index#|<_Mid#|<_Ring#|<_Pinky#"},
      {"pelvis|spine1|spine2|spine3|neck|head|<_eye_smplhf|<_hip|<_knee|<_ankle|<_foot|<_collar|<_shoulder|<_elbow|"
       "<_wrist|<_thumb#|<_index#|<_middle#|<_ring#|<_pinky#",
       "left", "right"},
      {"LowerTorso|UpperTorso|Chest|UpperChest|Neck|Head|<Eye|<UpperLeg|<LowerLeg|<Foot|<Toes|<Shoulder|<UpperArm|"
       "<lowerarm|<Hand|<Thumb#|<Index#|<Middle#|<Ring#|<Little#",
       "left",
       "right",
       {"Proximal", "Intermediate", "Distal"}},
      {"root.x|spine_01.x|spine_02.x|spine_03.x|neck.x|head.x|c_eye.<|thigh_stretch.<|leg_stretch.<|foot.<|toes_01.<|"
       "shoulder.<|arm_stretch.<|forearm_stretch.<|hand.<|c_thumb#.<|c_index#.<|c_middle#.<|c_ring#.<|c_pinky#.<",
       "l", "r"},
  };
  return families;
}

FoundRoles Find(const Scene& scene, const RoleMap& given = {}, std::span<const NameRule> rules = {}) {
  return FindRoles(scene, CharacterOf(scene), given, rules);
}

std::vector<std::string> Wrong(const RoleMap& found, const RoleMap& truth, std::optional<Evidence> by = {}) {
  std::vector<std::string> wrong;
  for (const Role role : kAllRoles) {
    if (found[role] != truth[role] || (by && found.Has(role) && found.By(role) != by)) wrong.emplace_back(NameOf(role));
  }
  return wrong;
}

Transform TurnAbout(const Vec3& point, const std::array<double, 4>& rotation) {
  return Transform::FromParts(point, rotation, {1, 1, 1}) * Transform::FromParts(-point, {0, 0, 0, 1}, {1, 1, 1});
}

TEST(FindRoles, ReadsEachFamilyOfNames) {
  for (const Family& family : Families()) {
    for (const Build& build : {Build{}, Build{.metacarpals = true, .twists = true, .ends = true, .loose_feet = true}}) {
      const StickBody body = Named(Human(build), family);
      const FoundRoles found = Find(body.ToScene());
      EXPECT_THAT(Wrong(found.roles, body.truth, Evidence::kName), IsEmpty()) << family.names;
      EXPECT_THAT(found.warnings, IsEmpty()) << family.names;
    }
  }
}

TEST(FindRoles, FindsAnyBuildByShapeInAnyPoseAndOrder) {
  for (int seed = 0; seed < 192; ++seed) {
    Random random(seed);
    const auto bit = [&](int i) { return (seed >> i & 1) != 0; };
    StickBody body = Human({std::array{5, 4, 3, 0}[random.Below(4)], bit(0), bit(1), bit(2), bit(3), bit(4)});
    for (const Side side : kSides) {
      const double x = side == Side::kLeft ? 1 : -1;
      const Role elbow = OnSide(kLeftLowerArm, side), arm = OnSide(kLeftUpperArm, side);
      body.Move(body.truth[elbow], TurnAbout(body[elbow].from, {0, -x * random.Uniform(0, 0.8), 0, 1}));
      body.Move(body.truth[arm], TurnAbout(body[arm].from, {0, 0, -x * random.Uniform(0, 0.9), 1}));
    }
    const auto any = [&] { return random.Uniform(-1, 1); };
    const double scale = random.Uniform(0.01, 100);
    body.Move(kNone, Transform::FromParts({any(), any(), any()}, {any(), any(), any(), any()}, {scale, scale, scale}));
    body.Shuffle(random);
    EXPECT_THAT(Wrong(Find(body.ToScene()).roles, body.truth, Evidence::kShape), IsEmpty()) << seed;
  }
}

TEST(FindRoles, CompletesPartialNamesByShape) {
  for (int seed = 0; seed < 48; ++seed) {
    Random random(seed);
    StickBody body = Named(Human({.clutter = true}), Families()[seed % Families().size()]);
    for (StickBody::Stick& stick : body.sticks) {
      if (random.Below(3) == 0) stick.name = "bone_7";
    }
    EXPECT_THAT(Wrong(Find(body.ToScene()).roles, body.truth), IsEmpty()) << seed;
  }
}

TEST(FindRoles, FindsRigidPartsAndBareSkeletons) {
  StickBody body = Human({.ends = true});
  EXPECT_THAT(Wrong(Find(body.ToScene(false)).roles, body.truth), IsEmpty());
  for (StickBody::Stick& stick : body.sticks) stick.radius = 0;
  EXPECT_THAT(Wrong(Find(body.ToScene(false)).roles, body.truth), testing::ElementsAre("leftEye", "rightEye"));
}

TEST(FindRoles, KeepsWhatIsGivenAndWhatIsSaidToBeAbsent) {
  StickBody body = Named(Human(), Families()[0]);
  RoleMap given;
  given.Set(kLeftToes, kNone, Evidence::kUser);
  given.Set(kChest, body.truth[kUpperChest], Evidence::kVrm);
  const RoleMap found = Find(body.ToScene(), given).roles;
  EXPECT_THAT(Wrong(found, body.truth), testing::ElementsAre("chest", "upperChest", "leftToes"));
  EXPECT_EQ(found.By(kChest), Evidence::kVrm);
  EXPECT_FALSE(found.Has(kUpperChest));
}

TEST(FindRoles, ReadsAUsersWordsFirst) {
  StickBody body = Named(Human(), Families()[4]);
  body[kLeftHand].name = "ManoIzq";
  body[kHead].name = "top";
  const std::vector<NameRule> rules = {{"mano", "hand"}, {"IZQ", "left"}, {"top", "head"}};
  for (const NameRule& rule : rules) EXPECT_THAT(NameMeanings(), Contains(rule.meaning));
  EXPECT_EQ(Find(body.ToScene()).roles.By(kLeftHand), Evidence::kShape);
  EXPECT_THAT(Wrong(Find(body.ToScene(), {}, rules).roles, body.truth, Evidence::kName), IsEmpty());
}

TEST(FindRoles, WarnsOfNamesThatContradictTheShape) {
  StickBody body = Named(Human(), Families()[4]);
  std::swap(body[kLeftHand].name, body[kRightFoot].name);
  FoundRoles found = Find(body.ToScene());
  EXPECT_THAT(Wrong(found.roles, body.truth), IsEmpty());
  EXPECT_THAT(found.warnings, Contains(HasSubstr("\"hand_l\"")));

  body = Named(Human(), Families()[4]);
  body.Move(kNone, Transform::FromParts({}, {0, 0, 0, 1}, {-1, 1, 1}));
  found = Find(body.ToScene());
  EXPECT_THAT(Wrong(found.roles, body.truth), IsEmpty());
  EXPECT_THAT(found.warnings, Contains(HasSubstr("mirrored")));

  body = Named(Human(), Families()[4]);
  std::swap(body[kLeftIndexProximal].name, body[kLeftThumbMetacarpal].name);
  EXPECT_THAT(Find(body.ToScene()).warnings, Contains(HasSubstr("thumb")));
}

TEST(FindRoles, TakesAllRolesFromOneOfTwoBodies) {
  for (const bool named : {false, true}) {
    StickBody body = Named(Human(), Families()[0]), small = body;
    small.Move(kNone, Transform::FromParts({2, 0, 0}, {0, 0, 0, 1}, {0.9, 0.9, 0.9}));
    const int count = static_cast<int>(body.sticks.size());
    for (StickBody::Stick stick : small.sticks) {
      if (stick.parent != kNone) stick.parent += count;
      body.Add(stick);
    }
    if (!named) body.EraseNames();
    const RoleMap found = Find(body.ToScene()).roles;
    const int offset = found[kHips] - body.truth[kHips];
    for (const Role role : kAllRoles) {
      EXPECT_EQ(found[role], body.truth.Has(role) ? body.truth[role] + offset : kNone) << NameOf(role) << named;
    }
  }
}

TEST(FindRoles, GivesNoRolesToWhatIsNoHumanoid) {
  StickBody beast = Named(Human({.fingers = 0}), Families()[0]);
  beast.Move(beast.truth[kSpine], TurnAbout(beast[kHips].from, {1, 0, 0, 1}));
  for (const Side side : kSides) {
    const Role arm = OnSide(kLeftUpperArm, side);
    beast.Move(beast.truth[arm], TurnAbout(beast[arm].from, {0, 0, side == Side::kLeft ? -1.0 : 1.0, 1}));
  }
  EXPECT_THAT(Wrong(Find(beast.ToScene()).roles, {}), IsEmpty());
  beast.EraseNames();
  EXPECT_THAT(Wrong(Find(beast.ToScene()).roles, {}), IsEmpty());

  StickBody rope, mop;
  rope.AddChain(kNone, {}, {0, 0.1, 0}, 10000, 0.02);
  rope.sticks[1].name = "arm";
  rope.sticks[2].name = "head";
  EXPECT_THAT(Wrong(Find(rope.ToScene()).roles, {}), IsEmpty());
  Random random(1);
  mop.AddChain(kNone, {}, {0, 1, 0}, 1, 0.02);
  for (int i = 0; i < 2000; ++i) mop.AddChain(0, {random.Uniform(), 0, random.Uniform()}, {0, -0.1, 0}, 5, 0.01);
  EXPECT_THAT(Wrong(Find(mop.ToScene()).roles, {}), IsEmpty());
  EXPECT_THAT(Wrong(Find({}).roles, {}), IsEmpty());
}

}  // namespace
}  // namespace vix::rig

#include "kernel/rig/surface_classes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>

#include "kernel/base/random.h"
#include "kernel/rig/sheet.h"
#include "kernel/rig/vocabulary.h"

namespace vix::rig {
namespace {

using enum Role;
using enum SurfaceClass;
using testing::ElementsAre;
using testing::FieldsAre;

// A cube on one bone. A negative size turns it inside out.
struct Block {
  int bone;
  Vec3 centre;
  double half;
};

// A figure of cubes, one on each bone, whose roles are known.
class BlockFigure : public testing::Test {
 protected:
  BlockFigure() {
    scene_.nodes.emplace_back();
    scene_.roots = {0};
    scene_.skins.push_back({.joints = {0}, .inverse_bind = {Transform()}});
    AddRole(kHips, {0, 1, 0});
    AddRole(kSpine, {0, 1.3, 0});
    AddRole(kHead, {0, 1.6, 0});
    for (const Side side : kSides) {
      const double x = side == Side::kLeft ? 1 : -1;
      for (const auto& [role, at] : {std::pair{kLeftUpperLeg, Vec3{0.1, 0.8, 0}},
                                     {kLeftLowerLeg, {0.1, 0.5, 0}},
                                     {kLeftFoot, {0.1, 0.1, 0}},
                                     {kLeftUpperArm, {0.2, 1.4, 0}},
                                     {kLeftLowerArm, {0.5, 1.4, 0}},
                                     {kLeftHand, {0.8, 1.4, 0}}}) {
        AddRole(OnSide(role, side), {x * at.x, at.y, at.z});
      }
    }
  }

  Vec3 At(int node) const { return WorldTransforms(scene_)[node].origin; }

  int AddNode(int parent, Node node) {
    scene_.nodes[parent].children.push_back(static_cast<int>(scene_.nodes.size()));
    scene_.nodes.push_back(std::move(node));
    return scene_.nodes[parent].children.back();
  }

  // Bones come before meshes, so a bone's node is also its joint.
  int AddBone(int parent, const Vec3& at, std::string name = "") {
    const int node = AddNode(parent, {.name = std::move(name), .transform = {.origin = at - At(parent)}});
    scene_.skins[0].joints.push_back(node);
    scene_.skins[0].inverse_bind.push_back({.origin = -at});
    return node;
  }

  void AddRole(Role role, const Vec3& at) {
    roles_.Set(role, AddBone(roles_.Above(role) ? roles_[*roles_.Above(role)] : 0, at), Evidence::kUser);
  }

  // Two bones, and a block on the first.
  Block AddRun(Role role, const Vec3& from, const Vec3& to, const std::string& name = "") {
    const int first = AddBone(roles_[role], from, name);
    AddBone(first, to, name);
    return {first, Lerp(from, to, 0.5), 0.03};
  }

  Block On(Role role, double half) const { return {roles_[role], At(roles_[role]), half}; }

  std::vector<Block> Whole(double half) const {
    std::vector<Block> blocks;
    for (const Role role : kAllRoles) {
      if (roles_.Has(role)) blocks.push_back(On(role, half));
    }
    return blocks;
  }

  // Skinned, unless it is given a parent.
  void AddSurface(const std::vector<Block>& blocks, std::string material = "", int parent = kNone) {
    VertexSet set{.influences = {.width = parent == kNone ? 1 : 0}};
    std::vector<int> corners;
    for (const auto& [bone, centre, half] : blocks) {
      for (const int i : {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                          2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}) {
        corners.push_back(static_cast<int>(set.positions.size()) + i);
      }
      for (int i = 0; i < 8; ++i) {
        const Vec3 corner = centre + half * Vec3{2.0 * (i & 1) - 1, 1.0 * (i & 2) - 1, 0.5 * (i & 4) - 1};
        set.positions.push_back(parent == kNone ? corner : corner - At(parent));
        if (parent != kNone) continue;
        set.influences.joints.push_back(bone);
        set.influences.weights.push_back(1);
      }
    }
    const int mesh = static_cast<int>(scene_.meshes.size());
    scene_.meshes.push_back({.vertex_sets = {set}, .primitives = {{.material = mesh, .faces = Polygons(corners)}}});
    scene_.materials.push_back({.name = std::move(material)});
    AddNode(parent == kNone ? 0 : parent, {.mesh = mesh, .skin = parent == kNone ? 0 : kNone});
  }

  std::vector<Chain> Chains(std::span<const std::vector<int>> springs = {}) const {
    return FindChains(scene_, CharacterOf(scene_), roles_, springs);
  }
  std::vector<SurfaceLabel> Labels(std::span<const MaterialLook> looks = {}) const {
    return ClassifySurfaces(scene_, CharacterOf(scene_), roles_, Chains(), looks);
  }

  Scene scene_;
  RoleMap roles_;
};

auto Is(SurfaceClass kind, Evidence by) { return FieldsAre(kind, by, false); }
auto IsChain(ChainClass kind, int first, Evidence by) {
  return FieldsAre(kind, ElementsAre(first, first + 1), by, by == Evidence::kGrown);
}

TEST(SurfaceVocabulary, ReadsWholeWords) {
  for (const char* name : {"Chair", "LimeGreen", "Surface", "Material.001", "Keyed", "What", ""}) {
    EXPECT_EQ(ReadSurfaceName(name), SurfaceWord::kNothing) << name;
  }
  for (const char* name : {"N00_000_Hair_00_HAIR", "fronthair", "Pony_Tail", "前髪"}) {
    EXPECT_EQ(ReadSurfaceName(name), SurfaceWord::kHair) << name;
  }
  EXPECT_EQ(ReadSurfaceName("EyeBrows"), SurfaceWord::kFeature);
  EXPECT_EQ(ReadSurfaceName("Face_00_SKIN"), SurfaceWord::kHead);
  EXPECT_EQ(ReadSurfaceName("Accessory_Tie_01_CLOTH"), SurfaceWord::kAccessory);
  EXPECT_EQ(ReadSurfaceName("Hair_OutLine"), SurfaceWord::kOutline);
  EXPECT_EQ(ReadChainName("forearm_twist_01"), ChainWord::kMechanism);
  EXPECT_EQ(ReadChainName("detail"), ChainWord::kNothing);
}

TEST_F(BlockFigure, APlainBlackBodyIsNoOutlineEvenInsideOut) {
  AddSurface(Whole(-0.08));
  scene_.materials[0].base_colour = {0, 0, 0, 1};
  EXPECT_THAT(Labels(std::vector<MaterialLook>{{.unlit = true}}), ElementsAre(Is(kBody, Evidence::kShape)));
}

TEST_F(BlockFigure, AnInvertedShellIsAnOutlineButALiningIsNot) {
  AddSurface(Whole(0.08));
  AddSurface(Whole(-0.083));
  AddSurface({On(kSpine, 0.11)}, "Coat");
  AddSurface({On(kSpine, -0.108)});
  const std::vector<SurfaceLabel> labels = Labels();
  EXPECT_THAT(labels[0], Is(kBody, Evidence::kShape));
  EXPECT_THAT(labels[1], Is(kOutline, Evidence::kFlags));
  EXPECT_NE(labels[3].kind, kOutline);
}

TEST_F(BlockFigure, AShellBeatsANameOnlyIfItSharesItWithWhatItWraps) {
  AddSurface(Whole(0.08), "Body");
  AddSurface(Whole(-0.083), "Body.001");
  EXPECT_THAT(Labels(), ElementsAre(Is(kBody, Evidence::kName), Is(kOutline, Evidence::kFlags)));
  scene_.materials[1].name = "Robe";
  EXPECT_THAT(Labels()[1], Is(kCloth, Evidence::kName));
}

TEST_F(BlockFigure, ALoneChainBeforeTheThighsIsASkirt) {
  const Block flap = AddRun(kHips, {0.05, 0.9, 0.2}, {0.05, 0.6, 0.2});
  AddSurface(Whole(0.08));
  AddSurface({flap});
  EXPECT_THAT(Chains(), ElementsAre(IsChain(ChainClass::kSkirt, flap.bone, Evidence::kShape)));
}

TEST_F(BlockFigure, ASuitLiesOverTheBodyHoweverItIsPlaced) {
  AddSurface(Whole(0.09));
  AddSurface(Whole(0.08));
  Random random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const auto any = [&] { return random.Uniform(-1, 1); };
    const double scale = random.Uniform(0.01, 100);
    scene_.nodes[0].transform = Transform::FromParts({any(), any(), any()}, {any(), any(), any(), any()},
                                                     {trial % 2 == 0 ? scale : -scale, scale, scale});
    EXPECT_THAT(Labels(), ElementsAre(Is(kCloth, Evidence::kShape), Is(kBody, Evidence::kShape))) << trial;
  }
}

TEST_F(BlockFigure, PropsAndStraysGoByWhatHoldsThem) {
  AddSurface(Whole(0.08), "Skin");
  AddSurface({On(kHead, 0.081)}, "Skin");
  AddSurface({On(kLeftHand, 0.02)}, "Body", roles_[kLeftHand]);
  scene_.AddRoot(scene_.meshes[2]);
  scene_.nodes.back().name = "Body";
  EXPECT_THAT(Labels(), ElementsAre(Is(kBody, Evidence::kName), Is(kFace, Evidence::kName),
                                    Is(kAccessory, Evidence::kBones), FieldsAre(kUnknown, Evidence::kUnknown, true)));
}

TEST_F(BlockFigure, RigidPartsMakeABody) {
  for (const Block& block : Whole(0.08)) AddSurface({block}, "", block.bone);
  scene_.skins.clear();
  const std::vector<SurfaceLabel> labels = Labels();
  EXPECT_EQ(std::ranges::count(labels, kBody, &SurfaceLabel::kind), labels.size() - 1);
  EXPECT_EQ(labels[2].kind, kFace);
}

TEST_F(BlockFigure, ColourIsTheLastResort) {
  AddSurface({On(kLeftHand, 0.08), On(kRightHand, 0.08)});
  AddSurface({On(kLeftLowerArm, 0.08), On(kRightLowerArm, 0.08)});
  AddSurface({On(kHips, 0.08), On(kSpine, 0.08)});
  scene_.materials[2].base_colour = {0, 0, 1, 1};
  EXPECT_THAT(Labels(),
              ElementsAre(Is(kBody, Evidence::kShape), Is(kBody, Evidence::kColour), Is(kCloth, Evidence::kColour)));
}

TEST_F(BlockFigure, UnnamedChainsGoByShapeAndClassWhatTheyMove) {
  std::vector<Block> body = Whole(0.08);
  const Block hair = AddRun(kHead, {0, 1.7, -0.1}, {0, 1.4, -0.15});
  const Block tail = AddRun(kHips, {0, 1, -0.1}, {0, 0.9, -0.5});
  const std::vector skirt = {AddRun(kHips, {0.2, 1, 0}, {0.25, 0.7, 0}), AddRun(kHips, {-0.2, 1, 0}, {-0.25, 0.7, 0}),
                             AddRun(kHips, {0, 1, -0.2}, {0, 0.7, -0.25})};
  const Block twist = AddRun(kLeftLowerArm, {0.6, 1.4, 0}, {0.7, 1.4, 0});
  const Block tongue = AddRun(kHead, {0, 1.57, 0.03}, {0, 1.57, 0.09});
  AddRun(kSpine, {0, 1.3, -0.2}, {0, 1.3, -0.5});  // It moves nothing.
  body.insert(body.end(), {tail, twist, tongue});
  AddSurface(body);
  AddSurface({hair});
  AddSurface(skirt);
  const auto skirt_chain = [&](int i) { return IsChain(ChainClass::kSkirt, skirt[i].bone, Evidence::kShape); };
  EXPECT_THAT(Chains(), ElementsAre(IsChain(ChainClass::kHair, hair.bone, Evidence::kShape),
                                    IsChain(ChainClass::kTail, tail.bone, Evidence::kShape), skirt_chain(0),
                                    skirt_chain(1), skirt_chain(2)));
  EXPECT_THAT(Labels(),
              ElementsAre(Is(kBody, Evidence::kShape), Is(kHair, Evidence::kBones), Is(kCloth, Evidence::kBones)));
}

TEST_F(BlockFigure, SpringsAndNamesShareNoBone) {
  const auto run = [&](const char* name) { return AddRun(kHead, {0, 1.7, -0.1}, {0, 1.4, -0.15}, name).bone; };
  const int grown = run("vix_hair_00_0"), sprung = run("Ribbon"), named = run("tail");
  run("hair_ik");
  const std::vector<std::vector<int>> springs = {
      {grown, grown + 1}, {roles_[kHead], sprung, sprung + 1, 999}, {sprung}};
  EXPECT_THAT(Chains(springs), ElementsAre(IsChain(ChainClass::kHair, grown, Evidence::kGrown),
                                           IsChain(ChainClass::kOther, sprung, Evidence::kVrm),
                                           IsChain(ChainClass::kHair, named, Evidence::kName)));
}

TEST_F(BlockFigure, TheSheetShowsTheLeftSideOnTheRightWhicheverWayItFaces) {
  AddSurface(Whole(0.08));
  for (const double turned : {0, 1}) {
    scene_.nodes[0].transform = Transform::FromParts({}, {0, turned, 0, 1 - turned}, {1, 1, 1});
    const Picture sheet =
        DrawRigSheet(scene_, CharacterOf(scene_),
                     {.roles = roles_, .labels = Labels(), .facing = {.forward = {0, 0, 1 - 2 * turned}}});
    std::array<int, 2> blue{};
    for (int y = 0; y < 800; ++y) {
      for (int x = 0; x < 860; ++x) {
        const auto pixel = sheet.pixels[y * sheet.width + x];
        if (pixel[2] > pixel[0] + 150) ++blue[x / 430];
      }
    }
    EXPECT_GT(blue[1], 500);
    EXPECT_LT(blue[0], 10);
  }
}

TEST_F(BlockFigure, AModelWithNoSkeletonIsStillClassedAndDrawn) {
  AddSurface(Whole(0.08), "", 0);
  AddSurface({On(kHead, 0.09)}, "Hair", 0);
  scene_.skins.clear();
  roles_ = {};
  EXPECT_THAT(Labels(), ElementsAre(Is(kBody, Evidence::kShape), Is(kHair, Evidence::kName)));
  const Picture sheet = DrawRigSheet(scene_, CharacterOf(scene_), {.labels = Labels()});
  EXPECT_GT(std::ranges::count_if(sheet.pixels, [](auto pixel) { return pixel[0] > pixel[2] + 20; }), 20000);
  EXPECT_EQ(DrawRigSheet({}, {}, {}).width, sheet.width);
}

}  // namespace
}  // namespace vix::rig

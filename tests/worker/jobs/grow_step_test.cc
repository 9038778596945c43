#include "worker/jobs/rig/grow_step.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "kernel/base/portable_math.h"
#include "kernel/rig/grow/grow.h"
#include "kernel/sample/mannequin.h"
#include "kernel/scene/decompose.h"
#include "tests/support/khronos_validator.h"
#include "worker/formats/write_model.h"
#include "worker/jobs/rig/vrm_springs.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using rig::Role;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Chains = std::vector<std::vector<int>>;

Mannequin Dressed(int detail = 0) {
  return MakeMannequin({.build = MannequinBuild::kWoman, .hair = true, .skirt = true, .detail = detail});
}

struct Grown {
  Json report;
  std::vector<std::string> warnings;
};

Grown Grow(Mannequin& body, int most_bones = 96) {
  const rig::Character character = rig::CharacterOf(body.scene);
  rig::Sidecar sidecar{.roles = body.roles};
  sidecar.chains = FindChains(body.scene, character, body.roles, ReadSprings(body.scene));
  sidecar.labels = ClassifySurfaces(body.scene, character, body.roles, sidecar.chains);
  sidecar.proportions = MeasureProportions(character, body.roles, sidecar.labels, {0, 1, 0});
  JobResult result;
  EXPECT_TRUE(GrowStep(body.scene, character, sidecar, {true, true, most_bones}, result).ok());
  return {Json::parse(result.report_json)["grown"], result.warnings};
}

int NodeWith(const Scene& scene, const std::string& material) {
  return static_cast<int>(
      std::ranges::find_if(scene.nodes,
                           [&](const Node& node) {
                             return node.mesh != kNone &&
                                    scene.materials[scene.meshes[node.mesh].primitives[0].material].name == material;
                           }) -
      scene.nodes.begin());
}

VertexSet& VerticesOf(Scene& scene, const std::string& material) {
  return scene.meshes[scene.nodes[NodeWith(scene, material)].mesh].vertex_sets[0];
}

void Turn(Scene& scene, int node, const Vec3& axis, double degrees) {
  TransformParts parts = PartsWithoutShear(scene.nodes[node].transform);
  parts.rotation = Product(parts.rotation, TurnAbout(Normalized(axis), Radians(degrees)));
  scene.nodes[node].SetParts(parts);
}

double Moved(const Scene& a, const Scene& b) {
  const TriangleMesh from = rig::CharacterOf(a).mesh, to = rig::CharacterOf(b).mesh;
  double most = 0;
  for (int i = 0; i < from.positions.size(); ++i) most = std::max(most, Distance(from.positions[i], to.positions[i]));
  return most / from.Bounds().Diagonal();
}

double Stretch(const Scene& rest, const Chains& chains, const Vec3& axis, double degrees) {
  Scene swung = rest;
  for (const std::vector<int>& chain : chains) Turn(swung, chain.front(), axis, degrees);
  const TriangleMesh from = rig::CharacterOf(rest).mesh, to = rig::CharacterOf(swung).mesh;
  double most = 0;
  for (int face = 0; face < from.faces.size(); ++face) {
    for (int i = 0; i < 3; ++i) {
      const auto length = [&](const TriangleMesh& m) {
        return Distance(m.Corner(face, i), m.Corner(face, (i + 1) % 3));
      };
      most = std::max(most, length(to) / length(from));
    }
  }
  return most;
}

void ExpectSound(const Scene& before, const Scene& after) {
  EXPECT_LT(Moved(before, after), 1e-5);
  for (const Mesh& mesh : after.meshes) {
    const Influences& influences = mesh.vertex_sets[0].influences;
    ASSERT_EQ(influences.width, 4);
    for (size_t i = 0; i < influences.weights.size(); i += 4) {
      const float* const w = &influences.weights[i];
      ASSERT_NEAR(w[0] + w[1] + w[2] + w[3], 1, 1e-5);
    }
  }
  const Chains chains = ReadSprings(after);
  ASSERT_FALSE(chains.empty());
  for (const Vec3& axis : {Vec3{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {1, 1, -1}}) {
    EXPECT_LT(Stretch(after, chains, axis, 30), 1.5);
    for (size_t i = 0; i < chains.size(); i += 5) EXPECT_LT(Stretch(after, {chains[i]}, axis, 30), 1.5);
  }
}

Json SwingInThreeVrm(const Scene& scene) {
  const Scratch scratch;
  scratch.Write("in", WriteModel(scene, "glb")->bytes);
  EXPECT_TRUE(RunValidatorScript("swing.mjs", scratch)) << scratch.Read("log");
  const Json swing = Json::parse(scratch.Read("log"));
  EXPECT_LT(swing["atRest"], 0.01) << swing;
  EXPECT_GT(swing["leastSwing"], 1) << swing;
  EXPECT_LT(swing["lastFrame"], 0.02) << swing;
  EXPECT_LT(swing["fromRest"], 0.1) << swing;
  EXPECT_GT(swing["colliders"], 4) << swing;
  return swing;
}

TEST(GrowStep, GivesEachStrandAndSectorAChainThatSwingsAndSettles) {
  Mannequin body = Dressed(1);
  const Scene before = body.scene;
  const Json report = Grow(body).report;
  EXPECT_EQ(report["hair"]["chains"], 12);
  EXPECT_EQ(report["skirt"]["chains"], 8);
  EXPECT_GT(report["hair"]["most_weight"], 0.9);
  EXPECT_GT(report["skirt"]["most_weight"], 0.35);
  ExpectSound(before, body.scene);
  EXPECT_GT(Stretch(body.scene, ReadSprings(body.scene), {1, 0, 0}, -80), 1.5);  // The measure can fail.
  EXPECT_TRUE(IsValidGltf(WriteModel(body.scene, "glb")->bytes));
  EXPECT_EQ(SwingInThreeVrm(body.scene)["joints"], report["bones"].get<int>() - 20);
}

TEST(GrowStep, LeavesTheBodyAndTheTopOfTheSkirtAlone) {
  Mannequin body = Dressed();
  const Scene before = body.scene;
  const VertexSet old = VerticesOf(body.scene, "Skirt");
  Grow(body);
  EXPECT_EQ(body.scene.meshes[0].vertex_sets[0].influences.weights, before.meshes[0].vertex_sets[0].influences.weights);
  const VertexSet& skirt = VerticesOf(body.scene, "Skirt");
  EXPECT_EQ(skirt.positions, old.positions);
  const auto [hem, top] = std::ranges::minmax(old.positions, {}, &Vec3::y);
  for (size_t i = 0; i < old.influences.weights.size(); ++i) {
    if (old.positions[i / 4].y < top.y - 0.22 * (top.y - hem.y)) continue;
    ASSERT_EQ(skirt.influences.weights[i], old.influences.weights[i]);
  }
}

TEST(GrowStep, GrowsNothingTheSecondTime) {
  Mannequin body = Dressed();
  Grow(body, 30);
  const std::string once = WriteModel(body.scene, "glb")->bytes;
  EXPECT_THAT(Grow(body).warnings, ElementsAre(HasSubstr("has chains already"), HasSubstr("has chains already")));
  EXPECT_TRUE(WriteModel(body.scene, "glb")->bytes == once);
  const std::vector<rig::Chain> by_name = FindChains(body.scene, rig::CharacterOf(body.scene), body.roles);
  EXPECT_EQ(std::ranges::count(by_name, true, &rig::Chain::grown), ReadSprings(body.scene).size());
}

TEST(GrowStep, KeepsToAnyBudget) {
  const Mannequin dressed = Dressed();
  for (const int budget : {2, 7, 12, 25, 40}) {
    SCOPED_TRACE(budget);
    Mannequin body = dressed;
    const Grown grown = Grow(body, budget);
    EXPECT_LE(body.scene.nodes.size(), dressed.scene.nodes.size() + budget);
    EXPECT_GT(grown.report["hair"]["chains"], 0);
    if (budget < rig::kLeastSkirtBones) {
      EXPECT_THAT(grown.warnings, Contains(HasSubstr("Raise --cloth-bones")));
    }
    ExpectSound(dressed.scene, body.scene);
  }
}

TEST(GrowStep, KeepsARestPoseThatIsNotTheBindPoseUnderAScaledAndTurnedRoot) {
  Mannequin body = Dressed();
  Turn(body.scene, body.roles[Role::kLeftUpperLeg], {1, 0, 0}, -12);
  Turn(body.scene, body.roles[Role::kHead], {0, 1, 0}, 15);
  Node root{.name = "Armature", .children = body.scene.roots};
  root.SetParts({{3, 4, 5}, TurnAbout(Normalized({1, 2, 0.5}), 1.0), {100, 100, 100}});
  body.scene.roots = {static_cast<int>(body.scene.nodes.size())};
  body.scene.nodes.push_back(root);
  const Scene before = body.scene;
  EXPECT_EQ(Grow(body).report["chains"], 20);
  ExpectSound(before, body.scene);
  SwingInThreeVrm(body.scene);
}

TEST(GrowStep, FindsASkirtByShapeAndSkinsRigidHair) {
  Mannequin body = Dressed();
  Scene& scene = body.scene;
  Mesh& skirt = scene.meshes[scene.nodes[NodeWith(scene, "Skirt")].mesh];
  scene.nodes[NodeWith(scene, "Skirt")].name = skirt.name = "Part";
  skirt.primitives[0].material = scene.meshes[0].primitives[0].material;
  const int hair = NodeWith(scene, "Hair"), head = body.roles[Role::kHead];
  VerticesOf(scene, "Hair").influences = {};
  scene.nodes[hair].skin = kNone;
  scene.nodes[hair].SetParts(PartsWithoutShear(InverseOrIdentity(WorldTransforms(scene)[head])));
  std::erase(scene.roots, hair);
  for (Node& node : scene.nodes) std::erase(node.children, hair);
  scene.nodes[head].children.push_back(hair);
  const Scene before = scene;
  EXPECT_EQ(Grow(body).report["chains"], 20);
  ExpectSound(before, scene);
  EXPECT_TRUE(IsValidGltf(WriteModel(scene, "glb")->bytes));
}

TEST(GrowStep, FindsHairAndSkirtInOneSurfaceWithTheBody) {
  Mannequin body = Dressed();
  const rig::Character character = rig::CharacterOf(body.scene);
  VertexSet all{.positions = character.mesh.positions, .influences = {.width = 4}};
  const int wearer = character.surfaces[0].node;
  const std::vector<int>& joints = body.scene.skins[body.scene.nodes[wearer].skin].joints;
  for (int vertex = 0; vertex < all.positions.size(); ++vertex) {
    for (const rig::BoneWeight& weight : character.WeightsOf(vertex)) {
      all.influences.joints.push_back(static_cast<int>(std::ranges::find(joints, weight.node) - joints.begin()));
      all.influences.weights.push_back(weight.weight);
    }
    all.influences.joints.resize(4 * (vertex + size_t{1}));
    all.influences.weights.resize(all.influences.joints.size());
  }
  Polygons faces;
  for (const std::array<int, 3>& face : character.mesh.faces) faces.Add(face);
  body.scene.meshes = {{.vertex_sets = {all}, .primitives = {{.faces = faces}}}};
  for (Node& node : body.scene.nodes) node.mesh = kNone;
  body.scene.nodes[wearer].mesh = 0;
  const Scene before = body.scene;
  const Json report = Grow(body).report;
  EXPECT_GE(report["hair"]["chains"], 8);
  EXPECT_EQ(report["skirt"]["chains"], 8);
  ExpectSound(before, body.scene);
}

TEST(GrowStep, SaysWhyNothingGrowsOnShortHairAndBareLegs) {
  for (const MannequinBuild build : kMannequinBuilds) {
    Mannequin body = MakeMannequin({.build = build, .detail = 0});
    EXPECT_EQ(Grow(body).report["chains"], 0) << NameOf(build);
  }
  Mannequin body = MakeMannequin({.hair = true, .detail = 0});
  std::vector<Vec3>& hair = VerticesOf(body.scene, "Hair").positions;
  const Vec3 crown = std::ranges::max(hair, {}, &Vec3::y);
  for (Vec3& p : hair) p = Lerp(crown, p, 0.15);
  EXPECT_THAT(Grow(body).warnings, ElementsAre(HasSubstr("too short"), HasSubstr("goes round both legs")));
}

TEST(GrowStep, TellsWhenLegsComeThroughASkirt) {
  Mannequin body = Dressed();
  const Json free = Grow(body).report["walk"];
  EXPECT_LT(free["as_simulated"]["deepest"], 0.01) << free;
  body = Dressed();
  const std::vector<int>& joints = body.scene.skins[body.scene.nodes[NodeWith(body.scene, "Skirt")].skin].joints;
  Influences& influences = VerticesOf(body.scene, "Skirt").influences;
  for (size_t i = 0; i < influences.joints.size(); ++i) {
    influences.joints[i] = static_cast<int>(std::ranges::find(joints, body.roles[Role::kHips]) - joints.begin());
    influences.weights[i] = i % 4 == 0 ? 1 : 0;
  }
  const Grown rigid = Grow(body);
  const Json& walk = rigid.report["walk"];
  EXPECT_GT(walk["as_weighted"]["deepest"], free["as_weighted"]["deepest"]) << walk << free;
  EXPECT_LT(walk["as_simulated"]["deepest"], walk["as_weighted"]["deepest"]) << walk;
  EXPECT_EQ(walk["clips"], testing::Value(rigid.warnings, Contains(HasSubstr("come through"))));
}

TEST(GrowChains, MovesAnOutlineWithItsSurface) {
  Mannequin body = Dressed();
  Mesh& mesh = body.scene.meshes[body.scene.nodes[NodeWith(body.scene, "Skirt")].mesh];
  mesh.vertex_sets.push_back(VertexSet(mesh.vertex_sets[0]));
  mesh.primitives.push_back(Primitive(mesh.primitives[0]));
  mesh.primitives[1].vertex_set = 1;
  for (Vec3& p : mesh.vertex_sets[1].positions) p += 0.003 * Normalized({p.x, 0, p.z});
  const rig::Character character = rig::CharacterOf(body.scene);
  rig::LooseFaces faces;
  for (int face = 0; face < character.mesh.faces.size(); ++face) {
    const rig::Surface& surface = character.surfaces[character.mesh.Region(face)];
    if (&body.scene.meshes[surface.mesh] == &mesh)
      (surface.primitive == 0 ? faces.skirt : faces.shells).push_back(face);
  }
  const rig::Growth growth = GrowChains(body.scene, character, body.roles, faces, 32);
  ASSERT_EQ(growth.rig.springs.size(), 8);
  for (const rig::Spring& spring : growth.rig.springs) Turn(body.scene, spring.chain.nodes[0], {1, 0, 0}, 30);
  const TriangleMesh swung = rig::CharacterOf(body.scene).mesh;
  for (size_t i = 0; i < faces.skirt.size(); ++i) {
    ASSERT_LT(Distance(swung.Corner(faces.skirt[i], 0), swung.Corner(faces.shells[i], 0)), 0.005);
  }
}

TEST(VrmSprings, AreAddedToThoseOfEitherVersion) {
  Mannequin body = Dressed();
  const int tip = static_cast<int>(body.scene.nodes.size());
  body.scene.nodes.resize(tip + 2);
  body.scene.nodes[tip] = {.name = "Tail", .children = {tip + 1}};
  body.scene.nodes[tip].SetParts({{0, 0, -0.1}});
  body.scene.nodes[tip + 1].SetParts({{0, 0, -0.1}});
  body.scene.nodes[body.roles[Role::kHips]].children.push_back(tip);
  Json old_style, new_style;
  old_style["extensions"]["VRM"]["secondaryAnimation"]["boneGroups"][0]["bones"] = {tip};
  new_style["extensions"]["VRMC_springBone"] = {{"specVersion", "1.0"},
                                                {"springs", {{{"joints", {{{"node", tip}}, {{"node", tip + 1}}}}}}}};
  for (const Json& annex : {old_style, new_style}) {
    Mannequin avatar = body;
    avatar.scene.annex.json = annex.dump();
    Grow(avatar);
    EXPECT_EQ(Json::parse(avatar.scene.annex.json)["extensions"].size(), 1);
    EXPECT_EQ(ReadSprings(avatar.scene).size(), 21);
    EXPECT_GT(SwingInThreeVrm(avatar.scene)["otherJoints"], 0);
  }
}

TEST(VrmSprings, PassOverWhatIsMalformed) {
  Scene scene{.nodes = {{.children = {1, 3}}, {.children = {2}}, {}, {}}, .roots = {0}};
  const auto read = [&](const std::string& extensions) {
    scene.annex.json = R"({"extensions":)" + extensions + "}";
    return ReadSprings(scene);
  };
  EXPECT_EQ(read(R"({"VRMC_springBone":{"springs":[7,{"joints":{}},{"joints":[{"node":0},{"node":-1},{"node":"1"},
                    {"node":4294967297},null,{"node":2},{"node":2},{"node":3}]}]}})"),
            (Chains{{0, 1, 2}, {3}}));
  EXPECT_EQ(read(R"({"VRM":{"secondaryAnimation":{"boneGroups":[{"bones":[0,0,1.5,9]},[]]}}})"),
            (Chains{{0, 1, 2}, {3}}));
  for (const char* broken : {"[]", "{", R"({"VRM":3,"VRMC_springBone":{"springs":"x"}})"})
    EXPECT_TRUE(read(broken).empty());
}

}  // namespace
}  // namespace vix

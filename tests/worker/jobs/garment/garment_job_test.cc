#include <gmock/gmock.h>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/sample/mannequin.h"
#include "kernel/scene/flatten.h"
#include "kernel/scene/vertex_frames.h"
#include "kernel/spatial/winding_number.h"
#include "proto/catalogue.h"
#include "tests/support/khronos_validator.h"
#include "tests/support/rolled_bones.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/read_model.h"
#include "worker/jobs/garment.h"

namespace vix {
namespace {

using Json = nlohmann::json;

std::vector<std::string> BuiltIns(std::string_view setting) {
  std::vector<std::string> names;
  for (const BuiltIn& entry : Catalogue()) {
    if (entry.setting == setting) names.emplace_back(entry.name);
  }
  return names;
}

absl::StatusOr<JobResult> Dress(const Scene& body, const Json& settings, const std::string& sidecar = "") {
  return RunWith(RunGarment, WriteModel(body, "glb")->bytes, settings, {"folder"}, {{"sidecar", sidecar}});
}

std::vector<Scene> GarmentsIn(const JobResult& result) {
  std::vector<Scene> garments;
  for (const Artefact& artefact : result.artefacts) {
    if (artefact.name.starts_with("vix-result/garments/"))
      garments.push_back(ReadModel({.bytes = artefact.bytes})->scene);
  }
  return garments;
}

// By the winding number, which no shape uses.
double ShareInside(const TriangleMesh& worn, const WindingNumber& body) {
  const double inside = ParallelSum(worn.faces.size(), [&](int face) {
    const Vec3 middle = (worn.Corner(face, 0) + worn.Corner(face, 1) + worn.Corner(face, 2)) / 3;
    return body.At(middle) > 0.5 ? Length(worn.AreaVector(face)) : 0;
  });
  return inside / worn.Area();
}

// Returns their triangles.
size_t ExpectAllOutside(const JobResult& result, const Scene& body, double most) {
  const WindingNumber winding(Flatten(body).soup);
  size_t triangles = 0;
  for (const Scene& garment : GarmentsIn(result)) {
    const TriangleMesh worn = Flatten(garment).soup;
    EXPECT_LE(ShareInside(worn, winding), most) << garment.meshes.at(0).name;
    EXPECT_EQ(garment.skins.at(0).joints, body.skins[0].joints);
    triangles += worn.faces.size();
  }
  return triangles;
}

class Outfits : public testing::TestWithParam<std::string> {};

TEST_P(Outfits, FitAMannequinAndAreValid) {
  const Scene body =
      MakeMannequin({.build = GetParam().size() % 2 == 0 ? MannequinBuild::kMan : MannequinBuild::kWoman}).scene;
  const JobResult result = Dress(body, {{"outfit", GetParam()}}).value();
  EXPECT_LE(ExpectAllOutside(result, body, 0.001), 20000);
  EXPECT_THAT(result.warnings, testing::IsEmpty());
  EXPECT_TRUE(IsValidGltf(FileOf(result, "outfit.glb")));
}

TEST(GarmentJob, WarnsOfABodyThatIsDressedInItsSkinsMaterial) {
  Scene dressed =
      ReadModel({.bytes = FileOf(*Dress(MakeMannequin().scene, {{"outfit", "knight-fitted"}}), "outfit.glb")})->scene;
  for (Mesh& mesh : dressed.meshes) {
    for (Primitive& primitive : mesh.primitives) primitive.material = 0;
    mesh.name = "body";
  }
  for (Node& node : dressed.nodes) node.name = node.mesh == kNone ? node.name : "body";
  EXPECT_THAT(Dress(dressed, {{"garment", "bracers"}})->warnings,
              testing::Contains(testing::HasSubstr("dressed already")));
}

TEST_P(Outfits, FitALowPolyBudget) {
  const Scene body = MakeMannequin({.detail = 0}).scene;
  EXPECT_THAT(ExpectAllOutside(Dress(body, {{"outfit", GetParam()}, {"triangles", 3000}}).value(), body, 0.01),
              testing::AllOf(testing::Ge(2400), testing::Le(3000)));
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Outfits, testing::ValuesIn(BuiltIns("outfit")));

TEST(GarmentJob, TheCheckForSunkenClothSeesAGarmentOnTheWrongBody) {
  const JobResult result =
      Dress(MakeMannequin({.build = MannequinBuild::kElf, .detail = 0}).scene, {{"garment", "shirt"}}).value();
  const WindingNumber orc(Flatten(MakeMannequin({.build = MannequinBuild::kOrc, .detail = 0}).scene).soup);
  EXPECT_GT(ShareInside(Flatten(GarmentsIn(result).at(0)).soup, orc), 0.1);
}

TEST(GarmentJob, ARaisedKneeDoesNotDragACoatThroughTheStandingLeg) {
  const JobResult result = Dress(MakeMannequin({.build = MannequinBuild::kElf}).scene, {{"outfit", "noble"}}).value();
  EXPECT_THAT(result.warnings, testing::IsEmpty());
}

class RandomMixes : public testing::TestWithParam<int> {};

TEST_P(RandomMixes, StayOutsideABodyThatIsRolledTurnedAndInCentimetres) {
  Random random(GetParam());
  const std::vector<std::string> all = BuiltIns("garment");
  std::set<std::string> mix;
  while (mix.size() < 5) mix.insert(all[random.Below(static_cast<int>(all.size()))]);
  Scene body = MakeMannequin({.build = kMannequinBuilds[2 + GetParam()]}).scene;
  RollBones(body, GetParam());
  body.nodes.push_back({.transform = Transform::FromParts({300, -20, 50}, {0, random.Uniform(), 0, 1}, {100, 100, 100}),
                        .children = body.roots});
  body.roots = {static_cast<int>(body.nodes.size()) - 1};
  const JobResult result = Dress(body, {{"garment", mix}}).value();
  EXPECT_EQ(GarmentsIn(result).size(), 5);
  EXPECT_LE(ExpectAllOutside(result, body, 0.02), 20000);
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomMixes, testing::Range(0, 6));

TEST(GarmentJob, GivesTheSameBytesOnAnyNumberOfThreads) {
  const Scene body = MakeMannequin({.build = MannequinBuild::kLizard}).scene;
  std::array<JobResult, 2> results;
  for (const int i : {0, 1}) WithThreads(1 + 2 * i, [&] { results[i] = Dress(body, {{"outfit", "ranger"}}).value(); });
  ASSERT_EQ(results[0].artefacts.size(), results[1].artefacts.size());
  for (size_t i = 0; i < results[0].artefacts.size(); ++i) {
    EXPECT_TRUE(results[0].artefacts[i].bytes == results[1].artefacts[i].bytes) << results[0].artefacts[i].name;
  }
}

TEST(GarmentJob, CarriesTheBodysMorphTargetsByName) {
  Scene body = MakeMannequin({.build = MannequinBuild::kWoman}).scene;
  Scene shirt = GarmentsIn(Dress(body, {{"garment", "undershirt"}}).value()).at(0);
  const TriangleMesh unchanged = Flatten(shirt).soup;
  for (Scene* scene : {&body, &shirt}) {
    Mesh& mesh = scene->meshes.at(0);
    mesh.morph_weights.at(std::ranges::find(mesh.morph_names, "belly") - mesh.morph_names.begin()) = 1;
  }
  const WindingNumber stout(Flatten(body).soup);
  EXPECT_GT(ShareInside(unchanged, stout), 0.02);
  EXPECT_LT(ShareInside(Flatten(shirt).soup, stout), 0.002);
}

TEST(GarmentJob, GivesChainsOnlyToWhatHangsFree) {
  const Scene body = MakeMannequin({.detail = 0}).scene;
  const JobResult result = Dress(body, {{"garment", "skirt"}, {"chains", true}}).value();
  const Scene skirt = GarmentsIn(result).at(0);
  EXPECT_GT(skirt.skins.at(0).joints.size(), body.skins[0].joints.size());
  EXPECT_THAT(skirt.annex.json, testing::HasSubstr("VRMC_springBone"));
  EXPECT_TRUE(IsValidGltf(FileOf(result, "garments/skirt.glb")));
  EXPECT_THAT(Dress(body, {{"garment", "bracers"}, {"chains", true}})->warnings,
              testing::Contains(testing::HasSubstr("chains")));
}

TEST(GarmentJob, FlatShadingGivesEachFaceItsOwnNormal) {
  const auto bent_corners = [](const char* shading) {
    const Json settings = {{"garment", "shorts"}, {"shading", shading}};
    const Mesh mesh = GarmentsIn(Dress(MakeMannequin({.detail = 0}).scene, settings).value()).at(0).meshes.at(0);
    const VertexSet& set = mesh.vertex_sets[mesh.primitives[0].vertex_set];
    int bent = 0;
    for (int face = 0; face < mesh.primitives[0].faces.Count(); ++face) {
      const std::span<const int> at = mesh.primitives[0].faces[face];
      const Vec3 own = Normalized(AreaVector(set.positions[at[0]], set.positions[at[1]], set.positions[at[2]]));
      for (const int vertex : at)
        bent += Dot(VectorAt(*FindAttribute(set.attributes, kNormals), vertex), own) < 0.999 ? 1 : 0;
    }
    return bent;
  };
  EXPECT_EQ(bent_corners("flat"), 0);
  EXPECT_GT(bent_corners("smooth"), 100);
}

TEST(GarmentJob, NamesWhatTheBodyOrTheBudgetLacks) {
  const Scene body = MakeMannequin({.detail = 0}).scene;
  const auto fails = [](const char* words) { return Fails(absl::StatusCode::kFailedPrecondition, words); };
  const Json shirt = {{"garment", "shirt"}, {"rig", "sidecar"}};
  EXPECT_THAT(Dress(body, shirt, R"({"rightLowerArm": null})"), fails("rightLowerArm"));
  EXPECT_THAT(Dress(body, shirt, R"({"surfaces": [{"material": "Skin", "class": "hair"}]})"), fails("classed as body"));
  EXPECT_THAT(Dress(body, {{"outfit", "knight-fitted"}, {"triangles", 200}}), fails("--triangles"));
}

}  // namespace
}  // namespace vix

#include "worker/jobs/import.h"

#include "kernel/base/parallel.h"
#include "kernel/sample/sample.h"
#include "tests/support/khronos_validator.h"
#include "tests/worker/formats/reading.h"
#include "tests/worker/jobs/running.h"
#include "worker/jobs/retopo.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

std::string BumpyBall() {
  Solid solid;
  solid.Add(Limb{.from_radius = 1, .to_radius = 1}, 0);
  return ObjOf(MeshSample(solid, {.triangles = 3000, .roughness = 0.001}));
}

TEST(ImportJob, KeepsPolygonsInObjAndSaysThatGltfCannot) {
  const JobResult result = RunWith(RunImport, ObjOf(BoxQuads()), Json::object(), {"glb", "obj"}).value();
  EXPECT_TRUE(HoldsTheBox(BytesOf(result, "glb")));
  EXPECT_EQ(MustRead(BytesOf(result, "obj")).scene.meshes.at(0).primitives.at(0).faces.Count(), 6);
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_THAT(RunWith(RunImport, ObjOf(BoxQuads()), Json::object(), {"glb"})->warnings,
              testing::ElementsAre(HasSubstr("An .obj output would keep them")));
  EXPECT_EQ(result.summary, "12 triangles, 1 mesh. Size: 2 × 3 × 4.");
  EXPECT_THAT(RunWith(RunImport, BytesOf(result, "glb"), Json::object())->warnings, IsEmpty());
}

TEST(ImportJob, StandsTheModelUpAtItsHeight) {
  const JobResult result =
      RunWith(RunImport, ObjOf(BoxQuads()), {{"up", "-z"}, {"height", 2}, {"origin", "bottom"}}).value();
  const Box box = SoupOf(BytesOf(result, "glb")).Bounds();
  EXPECT_EQ(box.low, (Vec3{-0.5, 0, -0.75}));
  EXPECT_EQ(box.high, (Vec3{0.5, 2, 0.75}));
  EXPECT_EQ(Json::parse(result.report_json)["placement"]["scale"], 0.5);
  EXPECT_THAT(RunWith(RunImport, ObjOf(BoxQuads()), {{"up", "x"}, {"forward", "-x"}}).status(),
              Fails(absl::StatusCode::kInvalidArgument, "different axes"));
}

TEST(ImportJob, RemeshesAsTheRetopoJobDoes) {
  const std::string source = BumpyBall();
  Json given = {{"quads", 300}, {"resolution", 128}, {"height", 5}, {"symmetry", "x"}, {"origin", "centre"}};
  const JobResult retopo = RunWith(RunRetopo, source, given, {"obj"}).value();
  given["retopo"] = true;
  const JobResult imported = RunWith(RunImport, source, given, {"obj"}).value();
  EXPECT_EQ(BytesOf(imported, "obj"), BytesOf(retopo, "obj"));
  EXPECT_EQ(Json::parse(imported.report_json)["retopo"], Json::parse(retopo.report_json));
  EXPECT_NEAR(SoupOf(BytesOf(imported, "obj")).Bounds().high.y, 2.5, 0.05);
}

TEST(ImportJob, BuildsEachStepFromTheOneBeforeWithTheSameBytesOnOneThread) {
  const Json given = {{"height", 6},      {"origin", "centre"},     {"retopo", true},
                      {"quads", 400},     {"resolution", 128},      {"lods", 2},
                      {"meshlets", true}, {"distance_field", true}, {"distance_field_resolution", 17}};
  const JobResult result = RunWith(RunImport, BumpyBall(), given).value();
  const std::string glb = BytesOf(result, "glb");
  EXPECT_TRUE(IsValidGltf(glb));
  WithThreads(1, [&] { EXPECT_EQ(BytesOf(*RunWith(RunImport, BumpyBall(), given), "glb"), glb); });

  const Json report = Json::parse(result.report_json);
  const int triangles = 2 * report["retopo"]["quads"].get<int>();
  const Scene scene = MustRead(glb).scene;
  const Node& node = scene.nodes.at(Instances(scene).at(0));
  ASSERT_EQ(node.lower_levels.size(), 2);
  const Mesh& coarsest = scene.meshes[scene.nodes[node.lower_levels[1].node].mesh];
  EXPECT_NEAR(coarsest.primitives.at(0).faces.Count(), triangles / 4.0, 3);
  EXPECT_NEAR(node.lower_levels[1].error, report["lods"][0]["levels"][1]["error"].get<double>(), 1e-5);

  int leaf_triangles = 0;
  for (const Meshlet& meshlet : scene.meshes[node.mesh].meshlets.value().meshlets) {
    if (meshlet.level == 0) leaf_triangles += meshlet.triangle_count;
  }
  EXPECT_EQ(leaf_triangles, triangles);
  EXPECT_NEAR(std::ranges::min(scene.distance_field.value().distances), -3, 0.1);
}

TEST(ImportJob, WarnsThatVrmExpressionsLeaveLevelsStill) {
  Scene scene = MustRead(BumpyBall()).scene;
  scene.meshes[0].morph_weights = {0};
  VertexSet& set = scene.meshes[0].vertex_sets[0];
  set.targets.push_back(
      {{{.name = "POSITION", .width = 3, .values = std::vector<float>(3 * set.positions.size(), 1)}}});
  EXPECT_THAT(RunWith(RunImport, WriteModel(scene, "glb")->bytes, {{"lods", 1}})->warnings, IsEmpty());
  scene.annex.json = R"({"extensions": {"VRMC_vrm": {"expressions": {"preset": {"aa":
      {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 1}]}}}}}})";
  EXPECT_THAT(RunWith(RunImport, WriteModel(scene, "glb")->bytes, {{"lods", 1}})->warnings,
              Contains(HasSubstr("VRM expressions")));
}

TEST(ImportJob, CompressesAndWarnsOfWhatObjLacks) {
  const std::string source = BumpyBall();
  const JobResult result = RunWith(RunImport, source, {{"compress", true}, {"lods", 1}}, {"glb", "obj"}).value();
  EXPECT_LT(2 * BytesOf(result, "glb").size(), BytesOf(*RunWith(RunImport, source, {{"lods", 1}}), "glb").size());
  EXPECT_THAT(result.warnings, Contains(HasSubstr("(--lods), compression (--compress)")));
}

TEST(ImportJob, KeepsTheOrderOfTrianglesWhenAsked) {
  const std::string source = BumpyBall();
  EXPECT_EQ(SoupOf(BytesOf(*RunWith(RunImport, source, {{"keep_order", true}}), "glb")).faces, SoupOf(source).faces);
  EXPECT_NE(SoupOf(BytesOf(*RunWith(RunImport, source, Json::object()), "glb")).faces, SoupOf(source).faces);
}

TEST(ImportJob, RefusesARemeshingSettingWithoutRetopo) {
  v1::ImportSettings settings;
  settings.mutable_remesh()->set_quads(500);
  EXPECT_THAT(CompleteSettings(settings),
              Fails(absl::StatusCode::kInvalidArgument, "--quads does nothing without --retopo"));
}

}  // namespace
}  // namespace vix

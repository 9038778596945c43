#include "worker/jobs/retopo.h"

#include <nlohmann/json.hpp>

#include "kernel/base/parallel.h"
#include "kernel/sample/sample.h"
#include "tests/support/khronos_validator.h"
#include "tests/worker/formats/reading.h"
#include "tests/worker/jobs/running.h"

namespace vix {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

v1::RetopoSettings FewQuads() {
  v1::RetopoSettings settings;
  settings.mutable_remesh()->set_quads(400);
  settings.mutable_remesh()->set_adaptivity(0.5);
  settings.mutable_remesh()->set_feature_angle(35);
  settings.set_thumbnail(true);
  settings.set_unwrap(v1::UNWRAP_MODE_NEVER);
  settings.mutable_maps()->set_bake("auto");
  return settings;
}

// A GLB of two bumpy balls: "left" of clay at the origin, and "right" of glass at x = 5.
std::string TwoBalls() {
  Solid solid;
  solid.Add(Limb{.from_radius = 1, .to_radius = 1}, 0);
  Scene scene = Unflatten(MeshSample(solid, {.triangles = 3000, .roughness = 0.001}),
                          {.parts = {{"left", "ball"}},
                           .materials = {{.name = "clay"}, {.name = "glass"}},
                           .part_of_region = {0},
                           .material_of_region = {0}});
  scene.AddRoot(scene.meshes[0]);
  scene.meshes[1].primitives[0].material = 1;
  scene.nodes[1] = {.name = "right", .transform = {.origin = {5, 0, 0}}, .mesh = 1};
  return WriteModel(scene, "glb")->bytes;
}

TEST(RetopoJob, KeepsEachMeshsNamePlaceAndMaterialAndReportsWhatItWrote) {
  const std::string source = TwoBalls();
  Progress progress;
  const absl::StatusOr<JobResult> result =
      RunRetopo(FewQuads(), {.source = {"balls", source}, .formats = {"glb", "obj"}}, progress);
  ASSERT_TRUE(result.ok()) << result.status();
  ASSERT_THAT(result->artefacts,
              ElementsAre(Field(&Artefact::name, "vix-result.glb"), Field(&Artefact::name, "vix-result.obj"),
                          Field(&Artefact::name, "thumbnail.png"), Field(&Artefact::name, "vix-result.mtl")));
  EXPECT_THAT(result->warnings, testing::Not(Contains(HasSubstr("glTF has no quads")))) << "The .obj has them.";

  const nlohmann::json report = nlohmann::json::parse(result->report_json);
  const Scene scene = MustRead(result->artefacts[1].bytes).scene;
  ASSERT_EQ(scene.meshes.size(), 2);
  for (int i = 0; i < 2; ++i) {
    const Mesh& mesh = scene.meshes[i];
    const Primitive& primitive = mesh.primitives.at(0);
    EXPECT_EQ(mesh.name, i == 0 ? "left" : "right");
    EXPECT_EQ(scene.materials.at(primitive.material).name, i == 0 ? "clay" : "glass");
    EXPECT_EQ(primitive.faces.Count(), report["meshes"][i]["quads"].get<int>());
    EXPECT_EQ(primitive.faces.Corners().size(), 4 * primitive.faces.Count());
    // Euler's formula for a sphere of quads, which holds only if they share their positions.
    EXPECT_EQ(mesh.vertex_sets.at(0).positions.size(), primitive.faces.Count() + 2);
    for (const Vec3& position : mesh.vertex_sets[0].positions)
      ASSERT_NEAR(Distance(position, {5.0 * i, 0, 0}), 1, 0.05);
  }
  EXPECT_EQ(SoupOf(result->artefacts[0].bytes).faces.size(), 2 * report["quads"].get<int>());
  EXPECT_THAT(result->summary, testing::StartsWith(report["quads"].dump() + " quads from "));
}

TEST(RetopoJob, BakesOntoQuadsOrTrianglesByDefaultWithTheSameBytesOnOneThread) {
  for (const char* count : {"quads", "triangles"}) {
    const nlohmann::json given = {{count, 600}, {"resolution", 128}};
    const JobResult result = RunWith(RunRetopo, TwoBalls(), given).value();
    const std::string glb = BytesOf(result, "glb");
    EXPECT_TRUE(IsValidGltf(glb));
    EXPECT_NEAR(nlohmann::json::parse(result.report_json).at(count).get<int>(), 600, 20);
    const Scene scene = MustRead(glb).scene;
    EXPECT_EQ(scene.materials.at(1).name, "glass");
    EXPECT_NE(scene.materials[1].normal_map.texture, kNone);
    for (const std::string_view name : {kTextureCoordinates, kNormals, kTangents}) {
      EXPECT_NE(FindAttribute(scene.meshes.at(1).vertex_sets.at(0).attributes, name), nullptr) << name;
    }
    WithThreads(1, [&] { EXPECT_EQ(BytesOf(*RunWith(RunRetopo, TwoBalls(), given), "glb"), glb); });
  }
}

TEST(RetopoJob, NamesAMaterialThatLostAllItsFaces) {
  const std::string speck = "usemtl logo\nv 9 0 0\nv 9.001 0 0\nv 9 0.001 0\nf -3 -2 -1\n";
  const JobResult result = RunWith(RunRetopo, ObjOf(BoxQuads()) + speck, {{"quads", 200}, {"unwrap", "never"}}).value();
  EXPECT_THAT(result.warnings, Contains(HasSubstr("No face of the result has the material 'logo'")));
}

TEST(RetopoJob, RefusesAControlOfQuadsWithTriangles) {
  EXPECT_THAT(RunWith(RunRetopo, TwoBalls(), {{"triangles", 600}, {"symmetry", "x"}}).status(),
              Fails(absl::StatusCode::kInvalidArgument, "--symmetry is for quads"));
}

TEST(RetopoJob, NamesTheFileWhenItHasNoSurface) {
  Progress progress;
  const absl::Status failure =
      RunRetopo(FewQuads(), {.source = {"needle", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"}, .formats = {"obj"}},
                progress)
          .status();
  EXPECT_EQ(failure.code(), absl::StatusCode::kInvalidArgument);
  EXPECT_THAT(std::string(failure.message()), testing::StartsWith("needle"));
}

}  // namespace
}  // namespace vix

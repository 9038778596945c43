// What is made to be looked at: a light copy, the distance model, and the unwrapper's stages.
#include "worker/jobs/view.h"

#include <numbers>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/sample/mannequin.h"
#include "kernel/spatial/closest_point.h"
#include "tests/support/khronos_validator.h"
#include "tests/worker/formats/reading.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/jobs/import.h"
#include "worker/jobs/retopo.h"
#include "worker/jobs/unwrap.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;

constexpr double kTube = 0.4;

// A ring of radius 1 about the y axis. Its coordinates are the two angles, so it has two seams.
Scene Torus(int steps) {
  VertexSet set{.attributes = {{.name = std::string(kTextureCoordinates), .width = 2}}};
  Primitive primitive{.material = 0};
  for (int i = 0; i <= steps; ++i) {
    for (int j = 0; j <= steps; ++j) {
      const double u = 2 * std::numbers::pi * (i % steps) / steps, v = 2 * std::numbers::pi * (j % steps) / steps;
      set.positions.push_back({(1 + kTube * Cos(v)) * Cos(u), kTube * Sin(v), (1 + kTube * Cos(v)) * Sin(u)});
      for (const double step : {i, j}) set.attributes[0].values.push_back(static_cast<float>(step / steps));
      const int at = i * (steps + 1) + j;
      if (i < steps && j < steps) primitive.faces.Add(std::array{at, at + 1, at + steps + 2, at + steps + 1});
    }
  }
  Scene scene{.materials = {{.name = "paint", .base_colour_map = {.texture = 0}}},
              .textures = {{.image = 0}},
              .images = {{.bytes = EncodePng(Raster::Filled(200, 100, {10, 200, 30, 255})).value()}}};
  scene.AddRoot({.name = "torus", .vertex_sets = {set}, .primitives = {primitive}});
  return scene;
}

double HeightOverTorus(const Vec3& p) { return Length(Vec2{Length(Vec2{p.x, p.z}) - 1, p.y}) - kTube; }

std::string GlbOf(const Scene& scene) { return WriteModel(scene, "glb")->bytes; }

Scene ValidScene(const std::string& glb) {
  EXPECT_TRUE(IsValidGltf(glb));
  return MustRead(glb).scene;
}

Scene ViewOf(const Scene& scene, const Json& settings) {
  return ValidScene(BytesOf(RunWith(RunView, GlbOf(scene), settings).value(), "glb"));
}

// Of the first primitive.
std::vector<std::array<Vec2, 3>> FlatTriangles(const Scene& scene) {
  const Primitive& primitive = scene.meshes.at(0).primitives.at(0);
  const std::vector<float>& values =
      FindAttribute(scene.meshes[0].vertex_sets[primitive.vertex_set].attributes, kTextureCoordinates)->values;
  std::vector<std::array<Vec2, 3>> triangles(primitive.faces.Count());
  for (size_t i = 0; i < primitive.faces.Corners().size(); ++i) {
    const size_t vertex = primitive.faces.Corners()[i];
    triangles[i / 3][i % 3] = {values[2 * vertex], values[2 * vertex + 1]};
  }
  return triangles;
}

TEST(ViewJob, GivesASmallModelAsImportDoes) {
  const std::string source =
      WriteModel(MakeMannequin({.hair = true, .detail = 0}).scene, "glb", {.compress = true})->bytes;
  Json settings = {{"up", "z"}, {"height", 3}, {"origin", "centre"}};
  const JobResult view = RunWith(RunView, source, settings).value();
  settings["keep_order"] = true;
  EXPECT_TRUE(BytesOf(view, "glb") == BytesOf(RunWith(RunImport, source, settings).value(), "glb"));
  EXPECT_THAT(BytesOf(view, "glb"), testing::Not(HasSubstr("meshopt")));
  const size_t count = SoupOf(source).faces.size();
  EXPECT_EQ(Json::parse(view.report_json),
            Json({{"source_triangles", count}, {"triangles", count}, {"reduced", false}}));
}

TEST(ViewJob, KeepsShapeSeamsAndTextureOfALargeModel) {
  const JobResult result = RunWith(RunView, GlbOf(Torus(200)), {{"triangles", 8000}, {"resolution", 64}}).value();
  const Scene scene = ValidScene(BytesOf(result, "glb"));
  const TriangleMesh soup = Flatten(scene).soup;
  EXPECT_THAT(soup.faces.size(), testing::AllOf(testing::Le(8000), testing::Gt(7200)));
  EXPECT_EQ(Json::parse(result.report_json),
            Json({{"source_triangles", 80000}, {"triangles", soup.faces.size()}, {"reduced", true}}));
  EXPECT_NEAR(SignedVolume(soup) / (2 * Square(std::numbers::pi * kTube)), 1, 0.02);
  for (const Vec3& position : soup.positions) ASSERT_NEAR(HeightOverTorus(position), 0, 0.005);
  // A triangle across a seam would span the texture.
  for (const auto& [a, b, c] : FlatTriangles(scene)) ASSERT_LT(Length(a - b) + Length(b - c) + Length(c - a), 0.3);
  EXPECT_EQ(DecodeImage(scene.images.at(0).bytes).value(), Raster::Filled(50, 25, {10, 200, 30, 255}));
}

TEST(ViewJob, OpensNoCrackBetweenMeshes) {
  Scene halves = Torus(120);
  halves.AddRoot(halves.meshes[0]);
  for (const int half : {0, 1}) {
    Polygons& faces = halves.meshes[half].primitives[0].faces;
    const Polygons all = std::exchange(faces, {});
    for (int face = 0; face < all.Count() / 2; ++face) faces.Add(all[half * all.Count() / 2 + face]);
  }
  // Each edge of a closed surface is walked as often one way as the other.
  const TriangleMesh soup = Flatten(ViewOf(halves, {{"triangles", 3000}})).soup;
  std::map<std::array<double, 6>, int> walks;
  for (int face = 0; face < soup.faces.size(); ++face) {
    for (const int i : {0, 1, 2}) {
      const Vec3 a = soup.Corner(face, i), b = soup.Corner(face, (i + 1) % 3);
      ++walks[{a.x, a.y, a.z, b.x, b.y, b.z}];
      --walks[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
  }
  EXPECT_GT(soup.faces.size(), 2500);
  EXPECT_THAT(walks, testing::Each(testing::Pair(testing::_, 0)));
}

TEST(ViewJob, ReducesACharacterWithItsSkin) {
  const Scene source = MakeMannequin({.hair = true, .skirt = true}).scene;
  const Scene scene = ViewOf(source, {{"triangles", 4000}});
  EXPECT_EQ(scene.nodes.size(), source.nodes.size());
  EXPECT_EQ(scene.meshes[0].vertex_sets[0].targets.size(), 2);
  EXPECT_GT(scene.meshes[0].vertex_sets[0].influences.width, 0);
  EXPECT_NEAR(SignedVolume(Flatten(scene).soup) / SignedVolume(Flatten(source).soup), 1, 0.1);
}

TEST(ViewJob, MeetsTheLimitOnSoupsAndCrowds) {
  Random random(7);
  TriangleMesh soup, stack = BoxTriangles();
  for (int i = 0; i < 3000; ++i) {
    for (int j = 0; j < 3; ++j) soup.positions.push_back({random.Uniform(), random.Uniform(), random.Uniform()});
    soup.faces.push_back({3 * i, 3 * i + 1, i % 2 == 0 ? 3 * i + 2 : 0});
    stack.faces.push_back(stack.faces[i % 12]);
  }
  Scene crowd = MustRead(ObjOf(BoxQuads())).scene;
  for (int i = 1; i < 100; ++i) {
    crowd.roots.push_back(static_cast<int>(crowd.nodes.size()));
    crowd.nodes.push_back({.transform = {.origin = {5.0 * i, 0, 0}}, .mesh = 0});
  }
  for (const Scene& source : {MustRead(ObjOf(soup)).scene, MustRead(ObjOf(stack)).scene, crowd}) {
    EXPECT_THAT(Flatten(ViewOf(source, {{"triangles", 400}})).soup.faces.size(),
                testing::AllOf(testing::Le(400), testing::Ge(100)));
  }
}

TEST(ViewJob, PutsAPlainPixelForAnImageThatNeedsATranscoder) {
  Scene source = Torus(8);
  source.images[0].bytes = std::string("\xABKTX 20\xBB\r\n\x1A\n") + std::string(8, '\0') +
                           std::string("\4\0\0\0\4\0\0\0", 8) + std::string(64, '\0');
  source.materials[0].normal_map = std::exchange(source.materials[0].base_colour_map, {});
  const JobResult result = RunWith(RunView, GlbOf(source), Json::object()).value();
  EXPECT_THAT(result.warnings, Contains(HasSubstr("can't be decoded")));
  const Scene scene = ValidScene(BytesOf(result, "glb"));
  EXPECT_EQ(DecodeImage(scene.images.at(scene.textures.at(0).image).bytes).value(),
            Raster::Filled(1, 1, {128, 128, 255, 255}));
  EXPECT_FALSE(Json::parse(scene.annex.json).contains("extensionsRequired"));
}

double SlowDistance(const Vec3& point, const TriangleMesh& mesh) {
  double least = kInfinity;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    least = std::min(least, Distance(point, ClosestOnTriangle(point, mesh.Corner(face, 0), mesh.Corner(face, 1),
                                                              mesh.Corner(face, 2))));
  }
  return least;
}

TEST(DistanceModel, AgreesWithTheTorusItself) {
  constexpr double kScale = 5;
  const std::string source = GlbOf(Torus(160));
  const double diagonal = SoupOf(source).Bounds().Diagonal();
  for (Json settings : {Json{{"quads", 150}}, Json{{"quads", 150}, {"preview", true}}, Json{{"triangles", 200}}}) {
    settings.update({{"unwrap", "never"}, {"height", 2 * kTube * kScale}});
    const JobResult plain = RunWith(RunRetopo, source, settings).value();
    settings["distance_model"] = true;
    const JobResult result = RunWith(RunRetopo, source, settings).value();
    EXPECT_TRUE(BytesOf(result, "glb") == BytesOf(plain, "glb"));
    ASSERT_EQ(result.artefacts.back().name, "distance.glb");

    const Scene scene = ValidScene(result.artefacts.back().bytes);
    const TriangleMesh fine = Flatten(scene).soup, low = SoupOf(BytesOf(result, "glb"));
    EXPECT_EQ(fine.faces.size(), 256 * low.faces.size());
    EXPECT_EQ(fine.faces.size(), 2 * fine.positions.size());  // Euler's formula: the faces share their vertices.
    EXPECT_NEAR(SignedVolume(fine) / SignedVolume(low), 1, 1e-5);
    const std::vector<Attribute>& attributes = scene.meshes[0].vertex_sets[0].attributes;
    const std::vector<float>& distances = FindAttribute(attributes, "_DISTANCE")->values;
    const std::vector<float>& colours = FindAttribute(attributes, kColours)->values;
    EXPECT_LT(std::ranges::min(distances), -1e-3);
    EXPECT_GT(std::ranges::max(distances), 1e-3);
    for (size_t i = 0; i < distances.size(); i += 7) {
      ASSERT_NEAR(distances[i], HeightOverTorus(fine.positions[i] / kScale) / diagonal, 1e-4);
      ASSERT_LT(SlowDistance(fine.positions[i], low), 1e-5);
      ASSERT_GE((colours[3 * i] - colours[3 * i + 2]) * distances[i], 0);
    }
  }
}

TEST(UnwrapUntil, ShowsWhatEachStageMends) {
  const std::string source = GlbOf(Torus(24));
  std::map<std::string, Json> reports;
  for (const std::string until : {"charts", "flat"}) {
    const JobResult result = RunWith(RunUnwrap, source, {{"until", until}, {"atlas_picture", true}}).value();
    EXPECT_THAT(result.warnings, Contains(testing::AllOf(HasSubstr("not a finished atlas"), HasSubstr("textures"))));
    const Scene scene = ValidScene(BytesOf(result, "glb"));
    EXPECT_TRUE(scene.images.empty());
    int flipped = 0;
    double area = 0;
    for (const auto& [a, b, c] : FlatTriangles(scene)) {
      for (const Vec2 p : {a, b, c}) ASSERT_TRUE(p.x > 0 && p.x < 1 && p.y > 0 && p.y < 1);
      flipped += Cross(b - a, c - a) >= 0 ? 1 : 0;  // A file's v points down.
      area -= Cross(b - a, c - a) / 2;
    }
    const Json& report = reports[until] = Json::parse(result.report_json).at("atlas");
    EXPECT_EQ(report["until"], until);
    EXPECT_EQ(report["flipped_triangles"] > 0, until == "charts");
    EXPECT_EQ(flipped > 0, until == "charts");
    if (until == "flat") {
      EXPECT_NEAR(report["coverage_percent"], 100 * area, 0.1);
    }
  }
  const JobResult packed = RunWith(RunUnwrap, source, {{"until", "packed"}, {"resolution", 256}}).value();
  const Json atlas = Json::parse(packed.report_json).at("atlas");
  EXPECT_EQ(MustRead(BytesOf(packed, "glb")).scene.images.size(), 1);
  EXPECT_TRUE(reports["charts"]["coverage_percent"].is_null());
  EXPECT_EQ(reports["charts"]["island_count"], atlas["island_count"]);
  EXPECT_EQ(reports["flat"]["island_count"], atlas["island_count"]);
  EXPECT_NEAR(reports["flat"]["stretch"], atlas["stretch"], 1e-3);
}

TEST(UnwrapUntil, ProjectsFlatChartsWithNoStretch) {
  QuadMesh box = BoxQuads();
  box.regions = {0, 1, 2, 3, 4, 5};
  const Scene sides = Unflatten(box, {.parts = {{"box", "box"}},
                                      .materials = std::vector<Material>(6),
                                      .part_of_region = std::vector<int>(6),
                                      .material_of_region = box.regions});
  const JobResult result = RunWith(RunUnwrap, GlbOf(sides), {{"until", "charts"}, {"density", 1e6}}).value();
  EXPECT_THAT(result.warnings, Contains(HasSubstr("--density had no effect")));
  const Json atlas = Json::parse(result.report_json).at("atlas");
  EXPECT_EQ(atlas["island_count"], 6);
  for (const Json& island : atlas["islands"]) {
    EXPECT_EQ(island["stretch"], 1);
    EXPECT_EQ(island["mirrored"], false);
    EXPECT_NEAR(island["density"], atlas["sheets"][0]["density"], 0.01);
  }
}

}  // namespace
}  // namespace vix

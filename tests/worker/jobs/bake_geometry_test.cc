// Where the baker looks, and which way its normals point.
#include <sstream>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/scene/vertices.h"
#include "tests/support/khronos_validator.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/formats/reading.h"
#include "tests/worker/jobs/baked_view.h"

namespace vix::baked_view {
namespace {

using Json = nlohmann::json;

constexpr Rgba kRed{255, 0, 0, 255}, kBlue{0, 0, 255, 255};
const std::vector<Material> kRedAndBlue{{.name = "red", .base_colour = {1, 0, 0, 1}},
                                        {.name = "blue", .base_colour = {0, 0, 1, 1}}};

double Swell(double x, double y) { return 0.03 * Sin(6 * x) * Sin(5 * y); }
Vec3 SwellNormal(double x, double y) {
  return Normalized({-0.18 * Cos(6 * x) * Sin(5 * y), -0.15 * Sin(6 * x) * Cos(5 * y), 1});
}

Mesh Swollen(int quads) {
  Mesh mesh = Plate(0, kNone, quads);
  for (Vec3& p : mesh.vertex_sets[0].positions) p.z = Swell(p.x, p.y);
  return mesh;
}

// change(u, v) gives the new pair.
template <typename Change>
Mesh WithUvs(Mesh mesh, const Change& change) {
  std::vector<float>& uvs = mesh.vertex_sets[0].attributes[0].values;
  for (size_t i = 0; i < uvs.size(); i += 2) {
    const Vec2 uv = change(uvs[i], uvs[i + 1]);
    uvs[i] = static_cast<float>(uv.x);
    uvs[i + 1] = static_cast<float>(uv.y);
  }
  return mesh;
}

Mesh InHalf(Mesh mesh, int half) {
  return WithUvs(std::move(mesh), [&](double u, double v) { return Vec2{0.05 + 0.4 * u + 0.5 * half, v}; });
}

Mesh TurnedOver(Mesh mesh) {
  ReverseFaces(mesh.primitives[0]);
  return mesh;
}

TEST(BakeGeometry, TheImagesTopIsUpAndGreenPointsThere) {
  Mesh slope = Plate(0, 0);
  for (Vec3& p : slope.vertex_sets[0].positions) p.z = 0.1 * (0.5 - p.y);  // It faces a little towards +y.
  slope.vertex_sets[0].attributes.push_back({std::string(kColours), 3, {0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0}});
  const Scene low = SceneOf({Plate()}), high = SceneOf({slope}, {{}});

  const Scene result = Result(low, high);
  const Raster colour = ImageOf(result, result.materials.at(0).base_colour_map);
  EXPECT_GT(colour.At(32, 0)[0], 250);
  EXPECT_LT(colour.At(32, 63)[0], 30);
  EXPECT_EQ(ImageOf(result, result.materials[0].normal_map).At(20, 20), (Rgba{128, 140, 254, 255}));
  const Scene for_direct_x = Result(low, high, {{"normal_green", "down"}});
  EXPECT_EQ(ImageOf(for_direct_x, for_direct_x.materials[0].normal_map).At(20, 20), (Rgba{128, 115, 254, 255}));
}

TEST(BakeGeometry, ShadingFollowsTheSourceHoweverTheAtlasAndTheNodesLie) {
  Random random(1);
  for (int round = 0; round < 8; ++round) {
    const double turn = random.Uniform(0, 2 * kPi), mirror = round % 2 == 0 ? 1 : -1;
    Scene low = SceneOf({WithUvs(Swollen(5), [&](double u, double v) {
      const Vec2 p{0.65 * mirror * (u - 0.5), 0.65 * (v - 0.5) + 0.1 * (u - 0.5) * (v - 0.5)};
      return Vec2{0.5 + Cos(turn) * p.x - Sin(turn) * p.y, 0.5 + Sin(turn) * p.x + Cos(turn) * p.y};
    })});
    Scene high = SceneOf({Swollen(60)});
    const double scale = Pow(10, random.Uniform(-3, 3));
    const Transform place = Transform::FromParts({scale, 0, 0}, {random.Uniform(), random.Uniform(), 0.3, 0.5},
                                                 {round % 4 < 2 ? scale : -scale, scale, scale});
    low.nodes[0].transform = high.nodes[0].transform = place;
    if (round >= 4) {  // A joint holds it there, and not its node.
      low.nodes.push_back({.transform = std::exchange(low.nodes[0].transform, {})});
      low.roots.push_back(1);
      low.skins = {{.joints = {1}, .inverse_bind = {{}}}};
      low.nodes[0].skin = 0;
      low.meshes[0].vertex_sets[0].influences = {1, std::vector<int>(36), std::vector<float>(36, 1)};
    }
    const Scene result = Result(low, high, {{"resolution", 256}});
    for (int i = 0; i < 12; ++i) {
      const double x = random.Uniform(0.05, 0.95), y = random.Uniform(0.05, 0.95);
      EXPECT_LT(Degrees(Angle(See(result, {x, y, Swell(x, y)}).normal, SwellNormal(x, y))), 0.7) << round;
    }
  }
}

TEST(BakeGeometry, CarriesTheSourcesOwnNormalMapIntoAnotherAtlas) {
  Scene high = SceneOf({Plate(0, 0)}, {{}});
  high.materials[0].normal_map = AddTexture(high, Raster::Filled(2, 2, {128, 204, 230, 255}));
  const Scene low = SceneOf({WithUvs(Plate(), [](double u, double v) { return Vec2{v, 1 - u}; })});
  EXPECT_LT(Degrees(Angle(See(Result(low, high), {0.3, 0.6, 0}).normal, {0, 0.6, 0.8})), 0.7);
}

TEST(BakeGeometry, EachSideOfAThinWallShowsItsOwnEvenWhenTheOtherIsNearer) {
  const Scene high = SceneOf({Plate(0.002, 0), TurnedOver(Plate(0, 1))}, kRedAndBlue);
  const Scene result = Result(SceneOf({InHalf(Plate(-0.001), 0), InHalf(TurnedOver(Plate(-0.003)), 1)}), high);
  EXPECT_EQ(See(result, {0.4, 0.5, 0}, 0).colour, kRed);
  EXPECT_EQ(See(result, {0.4, 0.5, 0}, 1).colour, kBlue);
}

TEST(BakeGeometry, ALayerAboveShowsUnlessTheLowMeshHasItToo) {
  Scene high = SceneOf({Plate(0, 0), Plate(0.008, 1)}, kRedAndBlue);
  const Scene both = Result(SceneOf({InHalf(Plate(0.001), 0), InHalf(Plate(0.007), 1)}), high);
  EXPECT_EQ(See(both, {0.4, 0.5, 0}, 0).colour, kRed);
  EXPECT_EQ(See(both, {0.4, 0.5, 0}, 1).colour, kBlue);
  EXPECT_EQ(See(Result(SceneOf({Plate()}), high, {{"bake", "colour"}}), {0.4, 0.5, 0}).colour, kBlue);

  high.materials[1].alpha_mode = AlphaMode::kBlend;
  high.materials[1].base_colour[3] = 0.5;
  EXPECT_EQ(See(Result(SceneOf({Plate()}), high, {{"bake", "colour,alpha"}}), {0.4, 0.5, 0}).colour,
            (Rgba{188, 0, 188, 255}));
}

TEST(BakeGeometry, CountsMissesAndFillsThemFromTheRim) {
  Mesh part = Plate(0, 0);
  for (Vec3& p : part.vertex_sets[0].positions) p.x *= 0.75;
  const JobResult job = RunJob(SceneOf({Plate()}), SceneOf({part}, kRedAndBlue), {{"bake", "colour"}}).value();
  EXPECT_EQ(Json::parse(job.report_json)["bake"]["missed_texels"], 64 * 16);
  EXPECT_THAT(job.warnings, testing::Contains(testing::HasSubstr("25.0 % of the texels")));
  EXPECT_EQ(See(MustRead(job.artefacts[0].bytes).scene, {0.95, 0.5, 0}).colour, kRed);
}

TEST(BakeGeometry, LeavesNoBackgroundForMipLevels) {
  const Scene high = SceneOf({Plate(0, 0), Plate(0.5, 1)}, kRedAndBlue);
  const Scene result = Result(SceneOf({InHalf(Plate(), 0), InHalf(Plate(0.5), 1)}), high);
  const Raster colour = ImageOf(result, result.materials.at(0).base_colour_map);
  for (int i = 0; i < colour.pixels.size(); ++i) ASSERT_EQ(colour.pixels[i], i % 64 < 32 ? kRed : kBlue) << i;
}

TEST(BakeGeometry, TilesAndMaterialsThatLieOnOneAnotherGetImagesOfTheirOwn) {
  const Scene high = SceneOf({Plate(0, 0), Plate(0.5, 1)}, kRedAndBlue);
  const Scene stacked = Result(SceneOf({Plate(0, 0), Plate(0.5, 1)}, {{"a"}, {"b"}}), high, {{"bake", "colour"}});
  EXPECT_EQ(See(stacked, {0.4, 0.5, 0}, 0).colour, kRed);
  EXPECT_EQ(See(stacked, {0.4, 0.5, 0}, 1).colour, kBlue);
  EXPECT_EQ(Result(SceneOf({InHalf(Plate(0, 0), 0), InHalf(Plate(0.5, 1), 1)}, {{"a"}, {"b"}}), high).images.size(), 2);

  Mesh tiled = Plate(0, 0);
  const VertexSet more = WithUvs(Plate(0.5), [](double u, double v) { return Vec2{u + 2, v - 1}; }).vertex_sets[0];
  std::ranges::copy(more.positions, std::back_inserter(tiled.vertex_sets[0].positions));
  std::ranges::copy(more.attributes[0].values, std::back_inserter(tiled.vertex_sets[0].attributes[0].values));
  tiled.primitives[0].faces.Add(std::array{4, 5, 7, 6});
  const Scene tiles = Result(SceneOf({tiled}, {{"skin"}}), high, {{"bake", "colour"}});
  EXPECT_EQ(See(tiles, {0.4, 0.5, 0}).colour, kRed);
  EXPECT_EQ(See(tiles, {0.4, 0.5, 0.5}).colour, kBlue);
  EXPECT_EQ(See(tiles, {0.4, 0.5, 0.5}).material.name, "skin.1013");
}

TEST(BakeGeometry, RefusesWhatCannotBeBaked) {
  using enum absl::StatusCode;
  Mesh bare = Plate();
  bare.vertex_sets[0].attributes.clear();
  const Scene high = SceneOf({Plate()});
  EXPECT_THAT(RunJob(SceneOf({bare}), high), Fails(kInvalidArgument, "unwrap"));
  EXPECT_THAT(RunJob(SceneOf({bare}), high, {{"bake", "none"}}), IsOk());
  EXPECT_THAT(RunJob(SceneOf({WithUvs(Plate(), [](double, double) { return Vec2(); })}), high),
              Fails(kInvalidArgument, "no area"));
  EXPECT_THAT(RunJob(SceneOf({Plate(3)}), high), Fails(kInvalidArgument, "not in the same place"));
  Scene in_millimetres = high;
  in_millimetres.nodes[0].transform = Transform::FromParts({}, {0, 0, 0, 1}, {1000, 1000, 1000});
  EXPECT_THAT(RunJob(in_millimetres, high), Fails(kInvalidArgument, "not in the same place"));
}

// Blender's importer drops a file's tangents, and makes its own with the reference code.
constexpr const char* kPrintTangents = R"(
import bpy, numpy
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="in.glb")
mesh = bpy.data.meshes[0]
mesh.calc_normals_split()
mesh.calc_tangents()
with open("tangents", "w") as out:
    for loop in mesh.loops:
        print(*loop.normal, *loop.tangent, loop.bitangent_sign, file=out)
)";

TEST(BakeGeometry, TangentsAreBlenders) {
  Random random(2);
  Mesh mesh = WithUvs(Plate(0, kNone, 8), [&](double u, double v) {  // Folded down the middle, so half is mirrored.
    return Vec2{0.1 + 1.6 * std::abs(u - 0.5) + random.Uniform(-0.02, 0.02),
                0.1 + 0.8 * v + random.Uniform(-0.02, 0.02)};
  });
  for (Vec3& p : mesh.vertex_sets[0].positions) p += Vec3{random.Uniform(0, 0.04), 0, random.Uniform(0, 0.06)};
  const std::string glb = RunJob(SceneOf({mesh}), SceneOf({mesh})).value().artefacts[0].bytes;
  const Scratch scratch;
  scratch.Write("in.glb", glb);
  scratch.Write("script.py", kPrintTangents);
  const std::string command =
      "cd '" + scratch.path().string() + "' && blender -b --python-exit-code 1 -P script.py >log 2>&1";
  ASSERT_EQ(std::system(command.c_str()), 0) << scratch.Read("log");

  const Mesh written = MustRead(glb).scene.meshes.at(0);
  const std::vector<float>& normals = FindAttribute(written.vertex_sets[0].attributes, kNormals)->values;
  const std::vector<float>& tangents = FindAttribute(written.vertex_sets[0].attributes, kTangents)->values;
  const auto z_up = [](const float* v) { return Vec3{v[0], -v[2], v[1]}; };
  std::istringstream theirs(scratch.Read("tangents"));
  double total = 0;
  for (const size_t vertex : written.primitives[0].faces.Corners()) {
    Vec3 normal, tangent;
    double sign = 0;
    ASSERT_TRUE(theirs >> normal.x >> normal.y >> normal.z >> tangent.x >> tangent.y >> tangent.z >> sign);
    // Blender stores normals coarsely, which turns the tangent by as much.
    const double slack = Distance(normal, z_up(&normals[3 * vertex]));
    EXPECT_LT(Distance(tangent, z_up(&tangents[4 * vertex])), 2e-4 + 1.2 * slack);
    EXPECT_EQ(tangents[4 * vertex + 3], sign);
    total += slack;
  }
  EXPECT_LT(total / static_cast<double>(written.primitives[0].faces.Corners().size()), 2e-3);
}

}  // namespace
}  // namespace vix::baked_view

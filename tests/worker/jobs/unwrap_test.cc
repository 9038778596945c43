#include "worker/jobs/unwrap.h"

#include "tests/support/khronos_validator.h"
#include "tests/worker/formats/reading.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/image/decode_image.h"
#include "worker/formats/image/encode_image.h"
#include "worker/jobs/import.h"

namespace vix {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;

// Red follows u and green follows v, so a texture that is turned or flipped can't pass.
std::string Ramp(uint8_t blue) {
  auto raster = Raster::Filled(64, 64);
  for (int i = 0; i < 64 * 64; ++i) {
    raster.pixels[i] = {static_cast<uint8_t>(64 + 2 * (i % 64)), static_cast<uint8_t>(64 + 2 * (i / 64)), blue, 255};
  }
  return EncodePng(raster).value();
}

// The box. Each side has the middle of the unit square, so all are stacked, and every other one is mirrored. Half of
// the sides have a second material, whose texture is transformed.
Scene PaintedBox() {
  QuadMesh box = BoxQuads();
  box.regions = {0, 0, 0, 1, 1, 1};
  Scene scene = Unflatten(box, {.parts = {{"box", "box"}},
                                .materials = {{.name = "a"}, {.name = "b"}},
                                .part_of_region = {0, 0},
                                .material_of_region = {0, 1}});
  int side = 0;
  for (Primitive& primitive : scene.meshes[0].primitives) {
    Attribute coordinates{.name = std::string(kTextureCoordinates), .width = 2};
    for (int face = 0; face < 3; ++face, ++side) {
      const float low = 0.1F + 0.01F * static_cast<float>(side), high = low + 0.7F;
      const float left = side % 2 == 0 ? low : high, right = side % 2 == 0 ? high : low;
      coordinates.values.insert(coordinates.values.end(), {left, high, right, high, right, low, left, low});
    }
    primitive.corner_attributes = {coordinates};
  }
  scene.images = {{.bytes = Ramp(0)},
                  {.bytes = Ramp(200)},
                  {.bytes = EncodePng(Raster::Filled(4, 4, {200, 160, 228, 255})).value()}};
  scene.textures = {{.image = 0}, {.image = 1}, {.image = 2}};
  scene.materials[0].base_colour_map = {.texture = 0};
  scene.materials[1].base_colour_map = {.texture = 1, .transform = {{.offset = {0.3, 0.1}, .scale = {0.5, 0.5}}}};
  scene.materials[0].normal_map = scene.materials[1].normal_map = {.texture = 2};
  scene.materials[0].annex.json = R"({"extensions":{"KHR_materials_sheen":{"sheenColorTexture":{"index":1}}}})";
  return scene;
}

std::string GlbOf(const Scene& scene) { return WriteModel(scene, "glb")->bytes; }

struct Seen {
  Vec3 colour, sheen;  // In bytes.
  Vec3 lean;           // The normal map's x and y, in the world.
  std::array<Vec2, 3> coordinates;
};

Vec3 Texel(const Scene& scene, int texture, Vec2 uv) {
  const Raster raster = DecodeImage(scene.images.at(scene.textures.at(texture).image).bytes).value();
  const Rgba pixel = raster.At(static_cast<int>((uv.x - std::floor(uv.x)) * raster.width),
                               static_cast<int>((uv.y - std::floor(uv.y)) * raster.height));
  return {1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]};
}

// What a viewer shows at the centre of each triangle, by that place. It shares no code with the resampler.
std::map<std::array<double, 3>, Seen> Look(const std::string& glb) {
  const Scene scene = MustRead(glb).scene;
  std::map<std::array<double, 3>, Seen> seen;
  for (const Primitive& primitive : scene.meshes.at(0).primitives) {
    const VertexSet& set = scene.meshes[0].vertex_sets[primitive.vertex_set];
    const std::vector<float>& values = FindAttribute(set.attributes, kTextureCoordinates)->values;
    const Material& material = scene.materials.at(primitive.material);
    for (int face = 0; face < primitive.faces.Count(); ++face) {
      std::array<Vec3, 3> p;
      std::array<Vec2, 3> t;
      for (int i = 0; i < 3; ++i) {
        const size_t vertex = primitive.faces[face][i];
        p[i] = set.positions[vertex];
        t[i] = {values[2 * vertex], values[2 * vertex + 1]};
      }
      const Vec2 uv = (t[0] + t[1] + t[2]) / 3, d1 = t[1] - t[0], d2 = t[2] - t[0];
      const Vec3 right = Normalized((d2.y * (p[1] - p[0]) - d1.y * (p[2] - p[0])) / Cross(d1, d2));
      const Vec3 up = Normalized((d2.x * (p[1] - p[0]) - d1.x * (p[2] - p[0])) / Cross(d1, d2));
      const Vec3 stored = Texel(scene, material.normal_map.texture, uv), sum = p[0] + p[1] + p[2];
      const UvTransform moved = material.base_colour_map.transform.value_or(UvTransform());
      const bool green_down = material.annex.json.find("down") != std::string::npos;
      Seen& entry = seen[{sum.x, sum.y, sum.z}] = {
          .colour = Texel(scene, material.base_colour_map.texture, moved.offset + moved.scale.x * uv),
          .lean = (stored.x - 127.5) * right + (green_down ? -1 : 1) * (stored.y - 127.5) * up,
          .coordinates = t};
      if (material.annex.Empty() || green_down) continue;
      entry.sheen = Texel(
          scene, Json::parse(material.annex.json)["extensions"]["KHR_materials_sheen"]["sheenColorTexture"]["index"],
          uv);
    }
  }
  return seen;
}

void ExpectSameLook(const std::string& source, const JobResult& result) {
  EXPECT_TRUE(IsValidGltf(BytesOf(result, "glb")));
  const auto before = Look(source), after = Look(BytesOf(result, "glb"));
  ASSERT_EQ(after.size(), 12);
  for (const auto& [place, seen] : before) {
    const Seen& now = after.at(place);
    EXPECT_NE(now.coordinates, seen.coordinates);
    EXPECT_LT(Distance(now.colour, seen.colour), 5);
    EXPECT_LT(Distance(now.sheen, seen.sheen), 5);
    EXPECT_LT(Distance(now.lean, seen.lean), 3);
  }
}

Json AtlasOf(const JobResult& result) { return Json::parse(result.report_json).at("atlas"); }

TEST(UnwrapJob, MovesEveryKindOfMapIntoOneImage) {
  const std::string source = GlbOf(PaintedBox());
  const JobResult result = RunWith(RunUnwrap, source, {{"resolution", 256}, {"atlas_picture", true}}).value();
  ExpectSameLook(source, result);
  EXPECT_EQ(MustRead(BytesOf(result, "glb")).scene.images.size(), 3);
  EXPECT_EQ(DecodeImage(result.artefacts.back().bytes)->width, 1024);
  const Json atlas = AtlasOf(result);
  EXPECT_EQ(atlas["flipped_triangles"], 0);
  for (const Json& island : atlas["islands"]) {
    EXPECT_NEAR(island["density"].get<double>() / atlas["sheets"][0]["density"].get<double>(), 1, 0.02);
  }
}

TEST(UnwrapJob, KeepsPolygonsAndPositions) {
  const std::string source = ObjOf(BoxQuads());
  const std::string obj = BytesOf(*RunWith(RunUnwrap, source, {{"resolution", 128}}, {"obj"}), "obj");
  const Mesh before = MustRead(source).scene.meshes.at(0), after = MustRead(obj).scene.meshes.at(0);
  EXPECT_EQ(after.vertex_sets.at(0).positions, before.vertex_sets[0].positions);
  EXPECT_TRUE(std::ranges::equal(after.primitives.at(0).faces.Corners(), before.primitives[0].faces.Corners()));
  EXPECT_THAT(obj, HasSubstr("\nvt "));
}

TEST(UnwrapJob, SaysWhichDensityFitsOrSpillsToTiles) {
  const std::string source = GlbOf(PaintedBox());
  Json given = {{"resolution", 128}, {"density", 22}};
  EXPECT_THAT(RunWith(RunUnwrap, source, given).status(), Fails(absl::StatusCode::kAborted, "--udim"));
  given["udim"] = true;
  const JobResult result = RunWith(RunPack, source, given).value();
  EXPECT_GT(AtlasOf(result)["sheets"][0]["tiles"], 1);
  EXPECT_EQ(AtlasOf(result)["sheets"][0]["density"], 22);
  ExpectSameLook(source, result);
}

TEST(PackJob, SeparatesStacksAndKeepsShapesHandsAndLooks) {
  const std::string source = GlbOf(PaintedBox());
  const JobResult result = RunWith(RunPack, source, {{"resolution", 256}, {"turns", "quarter"}}).value();
  ExpectSameLook(source, result);
  EXPECT_EQ(AtlasOf(result)["island_count"], 6);
  const auto before = Look(source);
  std::vector<double> scales;
  for (const auto& [place, seen] : Look(BytesOf(result, "glb"))) {
    const auto &from = before.at(place).coordinates, &to = seen.coordinates;
    scales.push_back(Cross(to[1] - to[0], to[2] - to[0]) / Cross(from[1] - from[0], from[2] - from[0]));
    EXPECT_TRUE(to[0].x == to[1].x || to[1].x == to[2].x || to[2].x == to[0].x) << "It is no quarter turn.";
  }
  EXPECT_THAT(scales, testing::Each(testing::DoubleNear(scales[0], 1e-5)));
  EXPECT_GT(scales[0], 0);
}

TEST(PackJob, KeepsStacksOrGivesEachMaterialASquareWhenAsked) {
  const std::string source = GlbOf(PaintedBox());
  const auto density = [&](const char* flag) {
    return AtlasOf(*RunWith(RunPack, source, {{"resolution", 256}, {flag, true}}))["sheets"][0]["density"]
        .get<double>();
  };
  EXPECT_GT(density("keep_stacked"), 1.3 * density("atlas_picture"));
  // The two materials show different images, so they make two stacks.
  const auto stacked = Look(BytesOf(*RunWith(RunPack, source, {{"resolution", 256}, {"keep_stacked", true}}), "glb"));
  for (const auto& [place, seen] : Look(source)) EXPECT_LT(Distance(stacked.at(place).colour, seen.colour), 5);
  const JobResult result = RunWith(RunPack, source, {{"resolution", 256}, {"per_material", true}}).value();
  EXPECT_EQ(AtlasOf(result)["sheets"][1]["material"], "b");
  ExpectSameLook(source, result);
}

TEST(UnwrapJob, CutsTwoLargeIslandsThatWouldLeaveTheAtlasEmpty) {
  // Two squares can cover half of a square at most.
  constexpr int kAcross = 12, kRow = kAcross + 1;
  QuadMesh squares;
  for (const double z : {0.0, 5.0}) {
    const int first = static_cast<int>(squares.positions.size());
    for (int i = 0; i < kRow * kRow; ++i) {
      const int column = i % kRow, row = i / kRow, v = first + i;
      squares.positions.push_back({1.0 * column, 1.0 * row, z});
      if (column < kAcross && row < kAcross) squares.faces.push_back({v, v + 1, v + 1 + kRow, v + kRow});
    }
  }
  const Json atlas = AtlasOf(RunWith(RunUnwrap, ObjOf(squares), Json::object()).value());
  EXPECT_GT(atlas["island_count"], 2);
  EXPECT_GT(atlas["coverage_percent"], 65);
}

TEST(PackJob, JoinsFacesByPlaceAndCoordinateAndReportsOneFlippedTriangle) {
  const std::string source =
      "v 0 0 0\nv 4 0 0\nv 0 4 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt 0.45 0.45\no a\nf 1/1 2/2 3/3\n"
      "v 4 0 0\nv 3 3 0\nv 0 4 0\no b\nf 4/2 5/4 6/3\n";
  const JobResult result = RunWith(RunPack, source, {{"resolution", 64}}).value();
  const Json islands = AtlasOf(result)["islands"];
  ASSERT_EQ(islands.size(), 1);
  EXPECT_EQ(islands[0]["stretch"], 1);
  EXPECT_EQ(islands[0]["flipped_triangles"], 1);
  EXPECT_EQ(islands[0]["bad"], true);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("1 triangle, flipped")));
}

TEST(PackJob, TurnsANormalMapWhoseGreenPointsDown) {
  Scene scene = PaintedBox();
  for (Material& material : scene.materials) material.annex.json = R"({"extras":{"normalGreen":"down"}})";
  const std::string source = GlbOf(scene);
  ExpectSameLook(source, RunWith(RunPack, source, {{"resolution", 256}}).value());
}

TEST(PackJob, NamesUnwrapForAModelWithNoCoordinates) {
  EXPECT_THAT(RunWith(RunPack, ObjOf(BoxQuads()), Json::object()).status(),
              Fails(absl::StatusCode::kInvalidArgument, "unwrap"));
}

TEST(ImportJob, UnwrapsOnlyWhatLacksCoordinatesUnlessToldToAlways) {
  const std::string painted = GlbOf(PaintedBox());
  const auto import = [](const std::string& source, const char* mode) {
    return RunWith(RunImport, source, {{"unwrap", mode}, {"resolution", 256}, {"keep_order", true}}).value();
  };
  EXPECT_EQ(BytesOf(import(painted, "when-missing"), "glb"), BytesOf(import(painted, "never"), "glb"));
  EXPECT_GT(AtlasOf(import(ObjOf(BoxQuads()), "when-missing"))["island_count"], 0);
  ExpectSameLook(painted, import(painted, "always"));
}

}  // namespace
}  // namespace vix

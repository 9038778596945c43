// Which maps and factors a bake gives, and in what files.
#include "tests/support/khronos_validator.h"
#include "tests/worker/formats/reading.h"
#include "tests/worker/jobs/baked_view.h"
#include "worker/formats/image/image_header.h"

namespace vix::baked_view {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr Vec3 kLeft{0.25, 0.4, 0}, kRight{0.75, 0.4, 0};

Raster Halves(const Rgba& left, const Rgba& right) { return {4, 1, {left, left, right, right}}; }

Scene Low() { return SceneOf({Plate()}); }

Scene Painted() {
  Scene high = SceneOf({Plate(0.01, 0)}, {{.base_colour = {0.5, 1, 1, 1},
                                           .metallic = 0.5,
                                           .emission = {4, 0, 2},
                                           .alpha_mode = AlphaMode::kMask,
                                           .alpha_cutoff = 0.25,
                                           .double_sided = true}});
  Material& material = high.materials[0];
  material.base_colour_map = AddTexture(high, Halves({255, 100, 0, 255}, {0, 0, 50, 30}));
  material.metallic_roughness_map = AddTexture(high, Halves({0, 40, 200, 255}, {0, 90, 0, 255}));
  material.emission_map = AddTexture(high, Halves({255, 255, 255, 255}, {0, 0, 0, 255}));
  material.occlusion_map = AddTexture(high, Halves({70, 0, 0, 255}, {255, 0, 0, 255}));
  return high;
}

TEST(BakeMaterials, TakesAllThatTheSourceHas) {
  const Scene result = Result(Low(), Painted());
  const Seen left = See(result, kLeft), right = See(result, kRight);
  EXPECT_EQ(left.colour, (Rgba{188, 100, 0, 255}));
  EXPECT_EQ(right.colour, (Rgba{0, 0, 50, 30}));
  EXPECT_EQ(left.surface, (Rgba{255, 40, 100, 255}));
  EXPECT_EQ(left.emission, (Rgba{255, 0, 188, 255}));
  EXPECT_EQ(left.occlusion[0], 70);
  EXPECT_EQ(left.material.base_colour, Material().base_colour);
  EXPECT_EQ(left.material.metallic, 1);
  EXPECT_EQ(left.material.emission[0], 4);
  EXPECT_EQ(left.material.alpha_mode, AlphaMode::kMask);
  EXPECT_EQ(left.material.alpha_cutoff, 0.25);
  EXPECT_TRUE(left.material.double_sided);
}

TEST(BakeMaterials, AFlatMapIsAFactorUnlessItIsNamed) {
  Scene high = SceneOf({Plate(0, 0)}, {{.base_colour = {0.25, 0.5, 1, 1}, .metallic = 1, .roughness = 0.3}});
  high.materials[0].emission = {1, 1, 1};
  high.materials[0].emission_map = AddTexture(high, Raster::Filled(4, 4, {255, 0, 0, 255}));
  const Scene result = Result(Low(), high);
  EXPECT_EQ(result.images.size(), 1);
  EXPECT_EQ(result.materials.at(0).base_colour, high.materials[0].base_colour);
  EXPECT_EQ(result.materials[0].roughness, 0.3);
  EXPECT_EQ(result.materials[0].emission, (std::array<double, 3>{1, 0, 0}));
  EXPECT_EQ(Result(Low(), high, {{"bake", "auto,emission"}}).images.size(), 2);
}

TEST(BakeMaterials, WarnsOfMetalThatWasOnlyLeftOut) {
  EXPECT_EQ(Result(Low(), Low()).materials.at(0).metallic, 0);
  const Scene high = SceneOf({Plate(0, 0)}, {{.metallic = std::nullopt}});
  EXPECT_THAT(RunJob(Low(), high)->warnings, Contains(HasSubstr("--metallic")));
  EXPECT_EQ(Result(Low(), high).materials.at(0).metallic, 1);
  EXPECT_THAT(RunJob(Low(), high, {{"metallic", 0}})->warnings, Not(Contains(HasSubstr("--metallic"))));
  const Seen seen = See(Result(Low(), Painted(), {{"metallic", 0.25}}), kRight);
  EXPECT_EQ(seen.material.metallic, 0.25);
  EXPECT_EQ(seen.surface, (Rgba{255, 90, 255, 255}));
}

TEST(BakeMaterials, AveragesFineDetailInLinearLight) {
  Raster checks = Raster::Filled(500, 500, {0, 0, 0, 255});
  for (int i = 0; i < checks.pixels.size(); ++i) {
    if ((i % 500 + i / 500) % 2 == 0) checks.pixels[i].fill(255);
  }
  Scene high = SceneOf({Plate(0, 0)}, {{}});
  high.materials[0].base_colour_map = AddTexture(high, checks);
  const Scene result = Result(Low(), high, {{"bake", "colour"}});
  for (const Rgba& pixel : ImageOf(result, result.materials.at(0).base_colour_map).pixels)
    ASSERT_NEAR(pixel[0], 188, 8);
}

TEST(BakeMaterials, ConvertsSpecularGlossAndKeepsUnlit) {
  const auto with = [](const Json& extensions) {
    const Material material{.metallic = std::nullopt, .annex = {Json{{"extensions", extensions}}.dump()}};
    return Result(Low(), SceneOf({Plate(0, 0)}, {material})).materials.at(0);
  };
  const Json gold{{"diffuseFactor", {0, 0, 0, 1}}, {"specularFactor", {1, 0.75, 0.25}}, {"glossinessFactor", 0.75}};
  const Material metal = with({{"KHR_materials_pbrSpecularGlossiness", gold}});
  EXPECT_NEAR(metal.metallic.value_or(0), 1, 1e-4);
  EXPECT_NEAR(metal.base_colour[1], 0.75, 1e-4);
  EXPECT_EQ(metal.roughness, 0.25);
  const Json paint{{"diffuseFactor", {0.5, 0, 0, 1}}, {"specularFactor", {0.04, 0.04, 0.04}}};
  const Material plastic = with({{"KHR_materials_pbrSpecularGlossiness", paint}});
  EXPECT_NEAR(plastic.metallic.value_or(1), 0, 1e-4);
  EXPECT_NEAR(plastic.base_colour[0], 0.5, 1e-4);
  EXPECT_THAT(with({{"KHR_materials_unlit", Json::object()}}).annex.json, HasSubstr("KHR_materials_unlit"));
}

TEST(BakeMaterials, WhatIsNotBakedStays) {
  Scene low = SceneOf({Plate(0, 0)}, {{.name = "own", .roughness = 0.5}});
  const Raster own = Halves({1, 2, 3, 255}, {4, 5, 6, 255});
  low.materials[0].normal_map = AddTexture(low, Raster::Filled(1, 1, {9, 9, 255, 255}));
  low.materials[0].base_colour_map = AddTexture(low, own);
  low.meshes[0].vertex_sets[0].attributes.push_back(
      {std::string(kNormals), 3, {0.6, 0, 0.8, 0.6, 0, 0.8, 0, 0, 1, 0, 0, 1}});
  const Scene result = Result(low, Painted(), {{"bake", "normal"}});
  EXPECT_EQ(result.images.size(), 2);
  EXPECT_EQ(result.materials.at(0).name, "own");
  EXPECT_EQ(result.materials[0].roughness, 0.5);
  EXPECT_TRUE(ImageOf(result, result.materials[0].base_colour_map) == own);
  EXPECT_EQ(FindAttribute(result.meshes[0].vertex_sets[0].attributes, kNormals)->values[0], 0.6F);
  EXPECT_GT(See(result, kLeft).normal.z, 0.9999);
}

TEST(BakeMaterials, ADecalOnAWallIsSolid) {
  const Material decal{.name = "decal", .base_colour = {1, 0, 0, 0.5}, .alpha_mode = AlphaMode::kBlend};
  const Scene result = Result(SceneOf({Plate()}), SceneOf({Plate(0, 0), Plate(0.002, 1)}, {{.name = "wall"}, decal}));
  EXPECT_EQ(result.materials.at(0).alpha_mode, AlphaMode::kOpaque);
}

TEST(BakeMaterials, BakingAgainLeavesNoOldImage) {
  const nlohmann::json given = {{"bake", "colour,normal,displacement"}};
  EXPECT_EQ(Result(Result(SceneOf({Plate()}), Painted(), given), Painted(), given).images.size(), 3);
}

TEST(BakeMaterials, EveryFormatIsValidAndAlphaAvoidsJpeg) {
  for (const auto& [format, type] :
       {std::pair("png", ImageType::kPng), {"jpeg", ImageType::kJpeg}, {"webp", ImageType::kWebp}}) {
    const JobResult job = RunJob(Low(), Painted(), {{"bake", "all"}, {"texture_format", format}}).value();
    EXPECT_TRUE(IsValidGltf(job.artefacts[0].bytes)) << format;
    const Scene result = MustRead(job.artefacts[0].bytes).scene;
    ASSERT_EQ(result.images.size(), 6);
    EXPECT_EQ(ReadImageHeader(result.images[1].bytes).type, type);
    EXPECT_EQ(See(result, kRight).colour[3], 30);
  }
}

TEST(BakeMaterials, DisplacementStatesItsRangeAndReachesAnMtl) {
  const JobResult job = RunJob(Low(), Painted(), {{"bake", "displacement"}}, "obj").value();
  EXPECT_EQ(Json::parse(job.report_json)["bake"]["sheets"][0]["displacement"]["white"], 0.01);
  EXPECT_THAT(job.artefacts.at(1).bytes, HasSubstr("disp -mm -0.01 0.02 vix-result_displacement.png"));
  constexpr size_t kBitDepth = 24;  // Its place in a PNG.
  EXPECT_EQ(job.artefacts.at(2).bytes.at(kBitDepth), 16);
  const Scene result = Result(Low(), Painted(), {{"bake", "displacement"}});
  const int texture = Json::parse(result.materials.at(0).annex.json)["extras"]["displacement"]["index"];
  EXPECT_EQ(ImageOf(result, {texture}).At(9, 9)[0], 255);
}

}  // namespace
}  // namespace vix::baked_view

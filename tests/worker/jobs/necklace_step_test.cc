#include <gmock/gmock.h>

#include "kernel/fit/item.h"
#include "kernel/rig/character.h"
#include "kernel/sample/mannequin.h"
#include "kernel/sample/necklace.h"
#include "kernel/scene/reframe.h"
#include "tests/worker/jobs/running.h"
#include "worker/formats/image/encode_image.h"
#include "worker/formats/read_model.h"
#include "worker/jobs/fit.h"

namespace vix {
namespace {

using Json = nlohmann::json;

std::string GlbOf(const Scene& scene) { return WriteModel(scene, "glb")->bytes; }

JobResult Wearing(const Scene& item, Json settings = Json::object(),
                  const Scene& body = MakeMannequin({.detail = 0}).scene) {
  settings["necklace"] = "item.glb";
  return RunWith(RunFit, GlbOf(body), settings, {"folder"}, {{"item.glb", GlbOf(item)}}).value();
}

Scene PieceOf(const JobResult& result, const std::string& name) {
  const auto file =
      std::ranges::find_if(result.artefacts, [&](const Artefact& each) { return each.name.ends_with(name); });
  return ReadModel({.bytes = file->bytes})->scene;
}

Material CordMaterialOf(const Scene& item) {
  const Scene cord = PieceOf(Wearing(item), "cord.glb");
  return cord.materials.at(cord.meshes.at(0).primitives.at(0).material);
}

TEST(NecklaceStep, ReportsAMountThatPutsTheItemWhereThePendantIs) {
  const Scene item = MakeSampleNecklace(SampleCord::kAbsent), body = MakeMannequin({.detail = 0}).scene;
  const JobResult result = Wearing(item);
  EXPECT_THAT(result.warnings, testing::IsEmpty());
  const Json mount = Json::parse(result.report_json)["necklace"]["pendant"]["mount"];
  const auto vector = [&](const char* key) { return Vec3{mount[key][0], mount[key][1], mount[key][2]}; };
  Mesh mounted = fit::ItemOf(item);
  fit::MoveItem(mounted, WorldTransforms(body)[mount["node"].get<int>()] *
                             Transform::FromParts(vector("translation"), mount["rotation"], vector("scale")));
  const Box expected = rig::CharacterOf(PieceOf(result, "pendant.glb")).mesh.Bounds(),
            found = fit::SoupOf(mounted).Bounds();
  EXPECT_LT(Distance(expected.low, found.low) + Distance(expected.high, found.high), 1e-5);
}

TEST(NecklaceStep, TakesThePendantsSizeInMetresOnABodyInCentimetres) {
  Scene body = MakeMannequin({.detail = 0}).scene;
  Reframe(body, {.scale = 100});
  const JobResult result = Wearing(MakeSampleNecklace(), {{"pendant_size", 0.08}}, body);
  const Box bounds = rig::CharacterOf(PieceOf(result, "pendant.glb")).mesh.Bounds();
  EXPECT_NEAR(bounds.high.y - bounds.low.y, 7.7, 0.4);  // It leans a little.
  EXPECT_EQ(Json::parse(result.report_json)["necklace"]["pendant"]["length_mm"], 80);
}

TEST(NecklaceStep, GivesTheCordItsOwnMaterialOrADefault) {
  EXPECT_EQ(CordMaterialOf(MakeSampleNecklace(SampleCord::kChain)).name, "Gold");
  EXPECT_EQ(CordMaterialOf(MakeSampleNecklace(SampleCord::kLeather)).name, "Leather");
  EXPECT_EQ(CordMaterialOf(MakeSampleNecklace(SampleCord::kAbsent)).name, "Cord");
}

TEST(NecklaceStep, KeepsAMapThatTilesAndTakesTheCordsColourFromAnAtlas) {
  Scene item = MakeSampleNecklace(SampleCord::kLeather);
  item.images = {{.bytes = EncodePng(Raster{2, 1, {{255, 0, 0, 255}, {0, 0, 255, 255}}}).value()}};
  item.textures = {{.image = 0}};
  item.materials.back() = {.name = "Woven", .base_colour_map = {.texture = 0}};
  EXPECT_EQ(CordMaterialOf(item).name, "Woven");

  for (Attribute& attribute : item.meshes.back().vertex_sets[0].attributes) {
    if (attribute.name == kTextureCoordinates) std::ranges::fill(attribute.values, 0.75F);
  }
  const Material plain = CordMaterialOf(item);
  EXPECT_EQ(plain.base_colour_map.texture, kNone);
  EXPECT_THAT(plain.base_colour, testing::ElementsAre(0, 0, 1, 1));
}

}  // namespace
}  // namespace vix

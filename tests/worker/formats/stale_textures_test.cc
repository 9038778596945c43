#include "worker/formats/gltf/stale_textures.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace vix {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// Texture i shows image 2 - i.
Scene Textured(const std::string& annex) {
  return {.textures = {{.image = 2}, {.image = 1, .sampler = 1}, {.image = 0}},
          .images = {{"hair"}, {"portrait"}, {"skin"}},
          .samplers = {{"unused"}, {"clamped"}},
          .annex = {annex}};
}

TEST(StaleTexturesTest, AnOldAvatarKeepsOnlyItsThumbnail) {
  Scene scene = Textured(R"({"extensions":{"VRM":{"meta":{"texture":1},
      "materialProperties":[{"name":"body","shader":"VRM/MToon","textureProperties":{"_MainTex":0}}],
      "blendShapeMaster":{"blendShapeGroups":[
        {"materialValues":[{"propertyName":"_MainTex_ST"},{"propertyName":"_Color"}]}]}}}})");
  DropStaleTextures(scene);
  ASSERT_EQ(scene.textures.size(), 1);
  ASSERT_EQ(scene.images.size(), 1);
  EXPECT_EQ(scene.images.at(scene.textures[0].image).name, "portrait");
  EXPECT_EQ(scene.samplers.at(scene.textures[0].sampler).name, "clamped");
  EXPECT_THAT(scene.annex.json, testing::AllOf(HasSubstr(R"("texture":0)"), HasSubstr("VRM_USE_GLTFSHADER"),
                                               HasSubstr("_Color"), HasSubstr("body"), Not(HasSubstr("_MainTex"))));
}

TEST(StaleTexturesTest, ANewAvatarKeepsItsThumbnailAndNothingSlides) {
  Scene scene = Textured(R"({"extensions":{"VRMC_vrm":{"meta":{"thumbnailImage":1},
      "expressions":{"preset":{"blink":{"isBinary":true,"textureTransformBinds":[{"material":0}]}}}}}})");
  const auto pointing = [](const std::string& pointer) {
    return Track{.property = Property::kOther,
                 .annex = {R"({"target":{"extensions":{"KHR_animation_pointer":{"pointer":")" + pointer + R"("}}}})"}};
  };
  scene.clips = {
      {.tracks = {pointing("/materials/0/normalTexture/scale"), pointing("/materials/0/emissiveFactor"), {}}}};
  DropStaleTextures(scene);
  EXPECT_TRUE(scene.textures.empty());
  ASSERT_EQ(scene.images.size(), 1);
  EXPECT_EQ(scene.images[0].name, "portrait");
  EXPECT_THAT(scene.annex.json,
              testing::AllOf(HasSubstr(R"("thumbnailImage":0)"), HasSubstr("isBinary"), Not(HasSubstr("Binds"))));
  ASSERT_EQ(scene.clips[0].tracks.size(), 2);
  EXPECT_THAT(scene.clips[0].tracks[0].annex.json, HasSubstr("emissiveFactor"));
}

TEST(StaleTexturesTest, AnnexesOfAnyShapeAreHarmless) {
  for (const char* annex : {"", R"({"extensions":7})", R"({"extensions":{"VRM":{"meta":{"texture":-1}}}})",
                            R"({"extensions":{"VRM":{"meta":{"texture":9},"materialProperties":[3]}}})"}) {
    Scene scene = Textured(annex);
    scene.materials = {{.normal_map = {.texture = 2}}};
    DropStaleTextures(scene);
    ASSERT_EQ(scene.images.size(), 1);
    EXPECT_EQ(scene.images.at(scene.textures.at(scene.materials[0].normal_map.texture).image).name, "hair");
    EXPECT_EQ(scene.annex.json.empty(), *annex == 0);
  }
}

}  // namespace
}  // namespace vix

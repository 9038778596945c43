#include "worker/jobs/rig/material_looks.h"

#include <gtest/gtest.h>

#include "kernel/preview/sketch.h"
#include "worker/formats/image/encode_image.h"

namespace vix {
namespace {

TEST(MaterialLooks, ReadsFlagsAndTheMeanColour) {
  const Scene scene{
      .materials = {{.annex = {R"({"extensions": {"KHR_materials_unlit": {}}})"}},
                    {.base_colour = {0.5, 1, 1, 1}, .base_colour_map = {.texture = 0}},
                    {}},
      .textures = {{.image = 0}},
      .images = {{.bytes = EncodePng(BlankPicture(4, 4, {255, 0, 255})).value()}},
      .annex = {R"({"extensions": {"VRM": {"materialProperties": [7, {"floatProperties": {"_CullMode": 1.0}}]}}})"}};
  const std::vector<rig::MaterialLook> looks = LooksOf(scene);
  ASSERT_EQ(looks.size(), 3);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(looks[i].unlit, i == 0);
    EXPECT_EQ(looks[i].shows_back, i == 1);
  }
  EXPECT_LT(Distance(looks[1].colour(), {0.5, 0, 1}), 1e-6);
}

}  // namespace
}  // namespace vix

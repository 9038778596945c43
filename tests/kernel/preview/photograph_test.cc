#include "kernel/preview/photograph.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"
#include "kernel/preview/visibility.h"

namespace vix {
namespace {

constexpr Ink kBlack = {0, 0, 0};

// A square that faces +Z, with its image upright.
void AddCard(Scene& scene, const Vec3& centre, double half, const Material& material) {
  VertexSet set{.attributes = {{.name = "TEXCOORD_0", .width = 2, .values = {0, 1, 1, 1, 1, 0, 0, 0}}}};
  for (const Vec3& corner : {Vec3{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}})
    set.positions.push_back(centre + half * corner);
  scene.AddRoot(
      {.vertex_sets = {set},
       .primitives = {{.material = static_cast<int>(scene.materials.size()), .faces = Polygons({0, 1, 2, 0, 2, 3})}}});
  scene.materials.push_back(material);
}

Camera Ahead(double span = 2) { return CloseUp({}, {0, 0, 1}, {0, 1, 0}, span, 64, 64); }
Ink At(const Picture& picture, int x, int y) { return picture.pixels[y * picture.width + x]; }

TEST(Photograph, ShowsTheNearestFaceAtAnyThreadCount) {
  Random random(3);
  Scene scene;
  for (int i = 0; i < 30; ++i) {
    Material material{.base_colour = {0, 0, 0, 1}, .double_sided = true};
    material.emission[i % 3] = 0.6;
    AddCard(scene, {}, 0.3, material);
    const auto any = [&] { return random.Uniform(-1, 1); };
    scene.nodes.back().transform = Transform::FromParts({any(), any(), any()}, {any(), any(), any(), any()}, {1, 1, 1});
  }
  const Stage stage = StageOf(scene);
  const Camera camera = CloseUp({}, {1, 2, 3}, {0, 1, 0}, 2, 131, 101);
  Picture one, many;
  WithThreads(1, [&] { one = Photograph(stage, camera, {.background = Vec3()}); });
  WithThreads(4, [&] { many = Photograph(stage, camera, {.background = Vec3()}); });
  EXPECT_EQ(one.pixels, many.pixels);

  std::vector<Vec3> points;
  for (const Vec3& position : stage.mesh.positions) points.push_back(camera.Project(position));
  std::vector<int> all(stage.mesh.faces.size());
  for (int i = 0; i < all.size(); ++i) all[i] = i;
  const std::vector<int> nearest = NearestTriangles(points, stage.mesh.faces, all, {.columns = 131, .rows = 101});
  int covered = 0, wrong = 0;
  for (int i = 0; i < nearest.size(); ++i) {
    if (nearest[i] == kNone) continue;
    ++covered;
    if (one.pixels[i][stage.mesh.Region(nearest[i]) % 3] < 100) ++wrong;
  }
  EXPECT_GT(covered, 4000);
  EXPECT_LT(wrong, covered / 200);  // A pixel's middle is none of its samples.
}

TEST(Photograph, ClipsHidesPaintsAndLeavesNoCrackInACloseUp) {
  Scene scene;
  AddCard(scene, {0, 0, 0}, 1, {.base_colour = {1, 0, 0, 1}});
  AddCard(scene, {0, 0, 1}, 1, {.base_colour = {0, 1, 0, 1}});
  const Stage stage = StageOf(scene);
  const auto all_show = [&](int channel, const Shot& shot) {
    const Picture picture = Photograph(stage, Ahead(1e-4), shot);
    return picture.pixels[0][channel] > 180 && std::ranges::count(picture.pixels, picture.pixels[0]) == 64 * 64 &&
           picture.pixels[0][(channel + 1) % 3] < 90;
  };
  EXPECT_TRUE(all_show(1, {.shadows = false}));
  EXPECT_TRUE(all_show(0, {.in_front = 0.5}));
  EXPECT_TRUE(all_show(0, {.overrides = {{}, {.hidden = true}}}));
  EXPECT_TRUE(all_show(2, {.shadows = false, .overrides = {{}, {.colour = Vec3{0, 0, 1}}}}));
}

TEST(Photograph, DrawsMapsUprightAndCutsHoles) {
  Scene scene{.textures = {{.image = 0, .sampler = 0}},
              .samplers = {{.wrap_u = WrapMode::kClamp, .wrap_v = WrapMode::kClamp}}};
  AddCard(scene, {}, 1, {.base_colour_map = {.texture = 0}, .alpha_mode = AlphaMode::kMask});
  const std::vector images = {
      MipMap({2, 2, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}}})};
  const Picture picture = Photograph(StageOf(scene, images), Ahead(), {.background = Vec3()});
  EXPECT_GT(At(picture, 8, 8)[0], At(picture, 8, 8)[1] + 100);
  EXPECT_GT(At(picture, 56, 8)[1], At(picture, 56, 8)[0] + 100);
  EXPECT_GT(At(picture, 8, 56)[2], At(picture, 8, 56)[0] + 100);
  EXPECT_LE(At(picture, 56, 56)[0], 1);
}

TEST(Photograph, ANormalMapShadesAsTheSurfaceTurnedThatWayDoes) {
  for (const Rgba bump : {Rgba{204, 128, 229, 255}, {51, 128, 229, 255}, {128, 204, 229, 255}, {128, 51, 229, 255}}) {
    Scene scene{.textures = {{.image = 0}}};
    AddCard(scene, {}, 1, {.base_colour = {0.5, 0.5, 0.5, 1}, .normal_map = {.texture = 0}});
    const std::vector images = {MipMap({1, 1, {bump}})};
    const Ink mapped = At(Photograph(StageOf(scene, images), Ahead()), 32, 32);
    const Vec3 normal = Normalized({bump[0] - 127.5, bump[1] - 127.5, bump[2] - 127.5});
    scene.nodes[0].transform = Transform::FromParts({}, {-normal.y, normal.x, 0, 1 + normal.z}, {1, 1, 1});
    EXPECT_NEAR(mapped[0], At(Photograph(StageOf(scene), Ahead()), 32, 32)[0], 2);
  }
}

TEST(Photograph, ACardShadowsTheWallButNotItself) {
  Scene scene;
  AddCard(scene, {}, 1, {});
  AddCard(scene, {-0.5, 0.5, 0.5}, 0.25, {});
  const Picture lit = Photograph(StageOf(scene), Ahead(), {.shadows = false}),
                shaded = Photograph(StageOf(scene), Ahead());
  EXPECT_LT(At(shaded, 27, 31)[0], At(lit, 27, 31)[0] - 40);
  EXPECT_EQ(At(shaded, 16, 16), At(lit, 16, 16));
  EXPECT_EQ(At(shaded, 55, 10), At(lit, 55, 10));
}

TEST(Sketch, InkCoversTheShapesArea) {
  Picture picture = BlankPicture(100, 100, kBlack);
  DrawLine(picture, {10, 20}, {70, 65}, 4, {255, 0, 0});
  DrawDot(picture, {100, 20}, 10, {0, 255, 0});
  Vec2 area;
  for (const Ink& pixel : picture.pixels) area += Vec2{pixel[0] / 255.0, pixel[1] / 255.0};
  EXPECT_NEAR(area.x, 75 * 4 + 12.57, 2);
  EXPECT_NEAR(area.y, 157.1, 2);
}

TEST(Sketch, PasteLeavesOffWhatFallsOutside) {
  Picture sheet = BlankPicture(10, 10, kBlack);
  for (const int at : {-3, 8, 50, -50}) Paste(sheet, BlankPicture(5, 5, {9, 9, 9}), at, at);
  EXPECT_EQ(std::ranges::count(sheet.pixels, kBlack), 92);
}

TEST(Sketch, EveryCharacterLooksDifferent) {
  std::vector<std::vector<Ink>> seen;
  for (char character = ' '; character <= '~'; ++character) {
    Picture picture = BlankPicture(12, kTextHeight, kBlack);
    DrawText(picture, {}, {&character, 1}, {255, 255, 255});
    EXPECT_EQ(std::ranges::count(seen, picture.pixels), 0) << character;
    seen.push_back(picture.pixels);
  }
  EXPECT_EQ(TextWidth("髪a"), TextWidth("?a"));
}

}  // namespace
}  // namespace vix

#include "kernel/preview/render.h"

#include <gtest/gtest.h>

#include <set>

#include "kernel/base/parallel.h"
#include "kernel/base/random.h"

namespace vix {
namespace {

constexpr int kSize = 40;
constexpr Camera kCamera{.width = kSize, .height = kSize};  // One unit is one pixel.
constexpr int kRed = 0, kBlue = 2;

// With its sides along the middles of pixels.
void AddSquare(double z, int region, QuadMesh& mesh) {
  const int first = static_cast<int>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), {{-14.5, -14.5, z}, {14.5, -14.5, z}, {14.5, 14.5, z}, {-14.5, 14.5, z}});
  mesh.faces.push_back({first, first + 1, first + 2, first + 3});
  mesh.regions.push_back(region);
}

std::array<uint8_t, 3> At(const Picture& picture, int x, int y) { return picture.pixels[y * picture.width + x]; }

TEST(Render, DrawsAQuadsSidesAndNotItsDiagonal) {
  QuadMesh mesh;
  AddSquare(0, 0, mesh);
  const Picture picture = Render(mesh, kCamera, {.edge_width = 3});
  const auto inner = At(picture, 20, 10);
  EXPECT_NE(inner, At(picture, 0, 0));
  EXPECT_LT(At(picture, 6, 20)[kRed], inner[kRed] / 2);
  for (int y = 8; y < 32; ++y) {
    for (int x = 8; x < 32; ++x) ASSERT_EQ(At(picture, x, y), inner) << x << ", " << y;
  }
}

TEST(Render, ShowsTheNearerFaceInEitherOrder) {
  for (const double first_z : {-1, 1}) {
    QuadMesh mesh;
    AddSquare(first_z, 0, mesh);
    AddSquare(0, 1, mesh);
    const auto middle = At(Render(mesh, kCamera, {.region_colours = {{1, 0, 0}, {0, 0, 1}}}), 20, 20);
    EXPECT_EQ(middle[kRed] > middle[kBlue], first_z > 0);
  }
}

TEST(Render, HasYUpAndAntialiasesAndMarksBackFaces) {
  const RenderStyle style{.background = {}, .region_colours = {{1, 0, 0}}, .inside = {0, 0, 1}, .edge_width = 0};
  TriangleMesh mesh{.positions = {{0, 0, 0}, {19, 0, 0}, {0, 13, 0}}, .faces = {{0, 1, 2}}};
  const Picture picture = Render(mesh, kCamera, style);
  EXPECT_GT(At(picture, 23, 17)[kRed], 100);
  EXPECT_EQ(At(picture, 23, 23)[kRed], 0);
  EXPECT_GT(std::set(picture.pixels.begin(), picture.pixels.end()).size(), 6);

  mesh.faces = {{0, 2, 1}};
  EXPECT_GT(At(Render(mesh, kCamera, style), 23, 17)[kBlue], 100);
}

TEST(Render, FramesAnyMeshAlikeOnAnyNumberOfThreads) {
  Random random(1);
  TriangleMesh mesh;
  for (int i = 0; i < 300; ++i) mesh.positions.push_back({1e6 + random.Uniform(), random.Uniform(), random.Uniform()});
  for (int i = 0; i < 300; i += 3) mesh.faces.push_back({i, i + 1, i + 2});
  const Camera camera = Frame(mesh.positions, {}, 90, 70);
  Picture one, many;
  WithThreads(1, [&] { one = Render(mesh, camera); });
  WithThreads(7, [&] { many = Render(mesh, camera); });
  EXPECT_EQ(one.pixels, many.pixels);
  EXPECT_NE(At(one, 45, 35), At(one, 0, 0));
  for (int x = 0; x < 90; ++x) EXPECT_TRUE(At(one, x, 0) == At(one, 0, 0) && At(one, x, 69) == At(one, 0, 0));
}

}  // namespace
}  // namespace vix

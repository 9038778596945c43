#include "kernel/measure/surface_distance.h"

#include <gtest/gtest.h>

#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

const SourceSurface& CubeSource() {
  static const SourceSurface source(shapes::Unwelded(shapes::Triangles(shapes::Cube(1))));
  return source;
}

TEST(SurfaceDistance, AnotherMeshOfTheSameSurfaceIsAtNoDistance) {
  const SurfaceDistance distance = MeasureDistance(CubeSource(), shapes::Cube(5));
  EXPECT_LT(distance.max, 1e-12);
  EXPECT_EQ(distance.backward + distance.new_open_edges, 0);
}

TEST(SurfaceDistance, AnOffsetIsAShareOfTheDiagonal) {
  const TriangleMesh sheet = shapes::Triangles(shapes::Sheet(2));
  const SurfaceDistance distance = MeasureDistance(SourceSurface(sheet), shapes::Placed(sheet, 1, {0, 0, 0.01}));
  EXPECT_NEAR(distance.mean, 0.01 / std::sqrt(2), 1e-9);
  EXPECT_NEAR(distance.p99, 0.01 / std::sqrt(2), 1e-9);
  EXPECT_EQ(distance.new_open_edges, 0);
}

TEST(SurfaceDistance, SeesAHole) {
  QuadMesh cube = shapes::Cube(2);
  cube.faces.pop_back();
  const SurfaceDistance distance = MeasureDistance(CubeSource(), cube);
  EXPECT_EQ(distance.new_open_edges, 4);
  EXPECT_GT(distance.lost_p99, 0.05);
  EXPECT_LT(distance.stray_p99, 1e-12);
}

TEST(SurfaceDistance, SeesASpike) {
  QuadMesh cube = shapes::Cube(4);
  cube.positions[0] = 2 * cube.positions[0];
  EXPECT_GT(MeasureDistance(CubeSource(), cube).stray_p99, 0.1);
}

TEST(SurfaceDistance, SeesAResultInsideOutUnlessTheSourceIs) {
  QuadMesh cube = shapes::Cube(3);
  EXPECT_EQ(MeasureDistance(SourceSurface(shapes::Reversed(shapes::Triangles(cube))), cube).backward, 0);
  for (auto& face : cube.faces) std::ranges::reverse(face);
  EXPECT_EQ(MeasureDistance(CubeSource(), cube).backward, 54);
}

TEST(SurfaceDistance, InnerShellsAndSpecksAreNotMissed) {
  const TriangleMesh cube = shapes::Triangles(shapes::Cube(1));
  const SourceSurface source(shapes::Both(shapes::Both(cube, shapes::Ball({}, 0.5)), shapes::Ball({1.5, 0, 0}, 0.03)));
  EXPECT_LT(MeasureDistance(source, cube).p99, 1e-12);
  EXPECT_GT(MeasureDistance(SourceSurface(shapes::Both(cube, shapes::Ball({2, 0, 0}, 0.5))), cube).p99, 0.1);
}

TEST(SurfaceDistance, NoResultIsInfinitelyFar) { EXPECT_EQ(MeasureDistance(CubeSource(), QuadMesh{}).p99, kInfinity); }

}  // namespace
}  // namespace vix

#include "kernel/scene/polygons.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"

namespace vix {
namespace {

TEST(Polygons, KeepsTrianglesThatCameBeforeALargerFace) {
  Polygons faces({0, 1, 2});
  faces.Add(std::array{3, 4, 5, 6});
  faces.Add(std::array{7, 8, 9});
  EXPECT_EQ(faces.Count(), 3);
  EXPECT_EQ(faces.TriangleCount(), 4);
  EXPECT_THAT(std::vector(faces[0].begin(), faces[0].end()), testing::ElementsAre(0, 1, 2));
  EXPECT_THAT(std::vector(faces[2].begin(), faces[2].end()), testing::ElementsAre(7, 8, 9));
}

// Signed areas always add up, so the cover is exact just when no triangle is turned over.
TEST(Triangulate, TurnsNoTriangleOfAJaggedStarOver) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Vec3 normal = Normalized({random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)});
    const Vec3 u = Perpendicular(normal), v = Cross(normal, u);
    std::vector<int> corners(4 + trial % 30);
    std::iota(corners.begin(), corners.end(), 0);
    std::vector<Vec3> positions;
    for (const int corner : corners) {
      const double angle = 2 * kPi * (corner + random.Uniform(0, 0.9)) / static_cast<double>(corners.size());
      positions.push_back(random.Uniform(0.05, 1) * (Cos(angle) * u + Sin(angle) * v));
    }
    Polygons faces;
    faces.Add(corners);
    const std::vector<std::array<int, 3>> triangles = Triangulate(faces, positions);
    ASSERT_EQ(triangles.size(), corners.size() - 2);
    for (const auto& [a, b, c] : triangles)
      ASSERT_GT(Dot(AreaVector(positions[a], positions[b], positions[c]), normal), 0);
  }
}

TEST(Triangulate, FinishesAPolygonWithNoArea) {
  Polygons faces;
  faces.Add(std::array{0, 1, 0, 1, 0, 1});
  EXPECT_EQ(Triangulate(faces, std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}}).size(), 4);
}

}  // namespace
}  // namespace vix

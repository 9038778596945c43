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

// Only its two ends are ears, and half of its corners are hollow: the worst case for trying each against each.
TEST(Triangulate, TurnsNoTriangleOfAHugeSpiralOver) {
  constexpr int kSide = 100'000;
  std::vector<Vec3> positions(2 * kSide);
  for (int i = 0; i < kSide; ++i) {
    const double angle = 0.01 * i;
    const Vec3 outward{Cos(angle), Sin(angle), 0};
    positions[i] = (angle + 11) * outward;
    positions[2 * kSide - 1 - i] = (angle + 10) * outward;
  }
  std::vector<int> corners(positions.size());
  std::iota(corners.begin(), corners.end(), 0);
  Polygons faces;
  faces.Add(corners);
  const std::vector<std::array<int, 3>> triangles = Triangulate(faces, positions);
  ASSERT_EQ(triangles.size(), corners.size() - 2);
  for (const auto& [a, b, c] : triangles) ASSERT_GT(AreaVector(positions[a], positions[b], positions[c]).z, 0);
}

TEST(Triangulate, LeavesTheHoleOfAKeyholeOpen) {
  const std::vector<Vec3> positions{{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0},
                                    {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}};
  std::array corners{0, 1, 2, 3, 0, 4, 5, 6, 7, 4};
  for (size_t first = 0; first < corners.size(); ++first) {
    std::ranges::rotate(corners, corners.begin() + 1);
    Polygons faces;
    faces.Add(corners);
    for (const auto& [a, b, c] : Triangulate(faces, positions)) {
      EXPECT_GE(AreaVector(positions[corners[a]], positions[corners[b]], positions[corners[c]]).z, 0) << first;
    }
  }
}

TEST(Triangulate, FinishesAPolygonWithNoArea) {
  Polygons faces;
  faces.Add(std::array{0, 1, 0, 1, 0, 1});
  EXPECT_EQ(Triangulate(faces, std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}}).size(), 4);
}

}  // namespace
}  // namespace vix

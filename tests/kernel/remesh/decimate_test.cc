#include "kernel/remesh/decimate.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/base/random.h"
#include "kernel/mesh/subset.h"
#include "tests/kernel/remesh/test_shapes.h"

namespace vix::remesh_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

absl::StatusOr<Decimation> TryDecimate(const RetopoSource& source, int triangles) {
  Progress progress;
  return Decimate(source, triangles, 35, progress);
}

TriangleMesh MustDecimate(const RetopoSource& source, int triangles) {
  absl::StatusOr<Decimation> result = TryDecimate(source, triangles);
  EXPECT_TRUE(result.ok()) << result.status();
  if (!result.ok()) return {};
  EXPECT_NEAR(result->mesh.faces.size(), triangles, 0.01 * triangles);
  return std::move(result->mesh);
}

// Also checks that each edge has one face each way.
int EulerOfClosed(const TriangleMesh& mesh) {
  std::map<std::pair<int, int>, int> uses;
  for (const auto& face : mesh.faces) {
    for (int i = 0; i < 3; ++i) ++uses[{face[i], face[(i + 1) % 3]}];
  }
  for (const auto& [edge, count] : uses) EXPECT_TRUE(count == 1 && uses.contains({edge.second, edge.first}));
  return static_cast<int>(mesh.positions.size() + mesh.faces.size() - uses.size() / 2);
}

double LeastAngle(const TriangleMesh& mesh) {
  double least = kPi;
  for (int f = 0; f < mesh.faces.size(); ++f) {
    for (int i = 0; i < 3; ++i) {
      const Vec3& at = mesh.Corner(f, i);
      least = std::min(least, Angle(mesh.Corner(f, (i + 1) % 3) - at, mesh.Corner(f, (i + 2) % 3) - at));
    }
  }
  return Degrees(least);
}

Vec3 Middle(const TriangleMesh& mesh, int f) { return (mesh.Corner(f, 0) + mesh.Corner(f, 1) + mesh.Corner(f, 2)) / 3; }

TriangleMesh Square(int cells) {
  return Patch(cells, cells, [](double u, double v) { return Vec3{u, v, 0}; });
}

TEST(DecimateTest, ADoughnutStaysOneAtAnyCountSizeAndPlace) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double size = Pow(10, random.Uniform(-3, 3));
    const Vec3 centre = size * Vec3{random.Uniform(-500, 500), random.Uniform(-500, 500), 0};
    TriangleMesh soup = Doughnut(size, 0.4 * size);
    for (Vec3& position : soup.positions) position += centre;
    const TriangleMesh mesh = MustDecimate({.soup = soup}, 400 + random.Below(400));
    EXPECT_EQ(EulerOfClosed(mesh), 0);
    EXPECT_GT(LeastAngle(mesh), 9);
    for (int f = 0; f < mesh.faces.size(); ++f) {
      const Vec3 p = (Middle(mesh, f) - centre) / size, out = p - Normalized({p.x, 0, p.z});
      EXPECT_NEAR(Length(out), 0.4, 0.04);
      EXPECT_GT(Dot(Normalized(mesh.AreaVector(f)), Normalized(out)), 0.7);
    }
  }
}

TEST(DecimateTest, CreasesStayAndSliversGo) {
  const TriangleMesh soup = Washer(0.5, 1, 1);
  const TriangleMesh mesh = MustDecimate({.soup = soup}, static_cast<int>(soup.faces.size()) * 3 / 4);
  EXPECT_EQ(EulerOfClosed(mesh), 0);
  EXPECT_GT(LeastAngle(mesh), 1.5 * LeastAngle(soup));
  for (int f = 0; f < mesh.faces.size(); ++f) {
    const double up = std::abs(Normalized(mesh.AreaVector(f)).y);
    EXPECT_TRUE(up > 0.999 || up < 0.3) << "A face cuts a crease: " << up;
  }
}

TEST(DecimateTest, BordersRegionsAndSeamsStayEdges) {
  RetopoSource source{.soup = Square(40)};
  for (int f = 0; f < source.soup.faces.size(); ++f) source.soup.regions.push_back(Middle(source.soup, f).x > 0.3);
  for (int i = 0; i < 40; ++i) source.seams.push_back({Vec3{i / 40.0, 0.6, 0}, Vec3{(i + 1) / 40.0, 0.6, 0}});
  const TriangleMesh mesh = MustDecimate(source, 150);
  std::array<double, 4> areas{};
  for (int f = 0; f < mesh.faces.size(); ++f) {
    EXPECT_GT(mesh.AreaVector(f).z, 0);
    areas[2 * mesh.Region(f) + (Middle(mesh, f).y > 0.6)] += mesh.AreaVector(f).z;
  }
  EXPECT_THAT(areas, testing::Pointwise(testing::DoubleNear(1e-9), std::array{0.18, 0.12, 0.42, 0.28}));
}

TEST(DecimateTest, DensityDrawsTriangles) {
  RetopoSource source{.soup = Square(60)};
  for (const Vec3& position : source.soup.positions) source.density.push_back(position.x > 0.5 ? 4 : 1);
  const TriangleMesh mesh = MustDecimate(source, 500);
  int dense = 0;
  for (int f = 0; f < mesh.faces.size(); ++f) dense += Middle(mesh, f).x > 0.5;
  EXPECT_NEAR(dense, 400, 40);
}

TEST(DecimateTest, TooFewForThePartsNamesACountThatWorks) {
  RetopoSource source;
  for (int part = 0; part < 3; ++part) {
    TriangleMesh ball = Ball({10.0 * part, 0, 0}, {1, 1, 1});
    ball.regions.assign(ball.faces.size(), part);
    Append(source.soup, ball);
    source.part_of_region.push_back(part);
  }
  const absl::Status refusal = TryDecimate(source, 8).status();
  ASSERT_TRUE(absl::IsOutOfRange(refusal)) << refusal;
  const std::string message(refusal.message());
  const TriangleMesh mesh = MustDecimate(source, std::stoi(message.substr(message.rfind(' '))));
  EXPECT_EQ(EulerOfClosed(mesh), 6);
  EXPECT_THAT(mesh.regions, testing::IsSupersetOf(source.part_of_region));
}

TEST(DecimateTest, ASmallSourceStaysAndAnEmptyOneIsRefused) {
  const TriangleMesh cube = Cuboid({1, 2, 3});
  const absl::StatusOr<Decimation> result = TryDecimate({.soup = cube}, 100);
  ASSERT_TRUE(result.ok()) << result.status();
  EXPECT_EQ(result->mesh.faces, cube.faces);
  EXPECT_EQ(result->mesh.positions, cube.positions);
  EXPECT_THAT(result->warnings, ElementsAre(HasSubstr("has 12 triangles")));
  EXPECT_TRUE(absl::IsInvalidArgument(TryDecimate({}, 100).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(TryDecimate({.soup = cube}, 0).status()));
}

TEST(DecimateTest, ThreadsChangeNothing) {
  std::array<TriangleMesh, 2> meshes;
  for (const int i : {0, 1}) WithThreads(1 + 3 * i, [&] { meshes[i] = MustDecimate({.soup = Doughnut(1, 0.3)}, 500); });
  EXPECT_EQ(meshes[0].positions, meshes[1].positions);
  EXPECT_EQ(meshes[0].faces, meshes[1].faces);
}

}  // namespace
}  // namespace vix::remesh_test

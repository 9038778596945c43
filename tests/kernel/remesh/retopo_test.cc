#include "kernel/remesh/retopo.h"

#include <gmock/gmock.h>

#include <regex>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/mesh/subset.h"
#include "kernel/remesh/verdict.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/sample.h"
#include "tests/kernel/remesh/test_shapes.h"

namespace vix::remesh_test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

TEST(Retopologize, ABallGetsEightPolesAndFacesThatLieOnIt) {
  const Retopology result = MustRetopologize({Ball({}, {1, 1, 1})}, {.quads = 600});
  ASSERT_TRUE(IsSound(result.mesh, 600));
  EXPECT_EQ(result.quality.irregular, 8);
  EXPECT_THAT(result.warnings, ::testing::IsEmpty());
  // With its vertices on the ball, a quad's centre would sink by 0.005.
  double sink = 0;
  for (int f = 0; f < result.mesh.faces.size(); ++f) sink += 1 - Length(CentreOf(result.mesh, f));
  EXPECT_LT(sink / 600, 0.004);
  for (const Vec3& p : result.mesh.positions) ASSERT_LT(Length(p), 1.01) << "a pole stands out";
}

TEST(Retopologize, ADoughnutGetsRingsAndNoPoles) {
  const Retopology result = MustRetopologize({Doughnut(1, 0.3)}, {.quads = 800});
  ASSERT_TRUE(IsSound(result.mesh, 800));
  EXPECT_EQ(result.quality.irregular, 0);
  for (int f = 0; f < result.mesh.faces.size(); ++f) {
    const Vec3 round = Normalized(Cross({0, 1, 0}, CentreOf(result.mesh, f)));
    const double along = std::abs(Dot(round, Normalized(result.mesh.Corner(f, 1) - result.mesh.Corner(f, 0))));
    ASSERT_TRUE(along < 0.2 || along > 0.98) << along;
  }
}

TEST(Retopologize, ABoxKeepsItsCornersEdgesAndFlatFaces) {
  const TriangleMesh box = Cuboid({3, 2, 1});
  const Retopology result = MustRetopologize({box}, {.quads = 1000});
  ASSERT_TRUE(IsSound(result.mesh, 1000));
  EXPECT_EQ(result.quality.irregular, 8);
  for (const Vec3& corner : box.positions) EXPECT_THAT(result.mesh.positions, Contains(corner));
  for (const double t : {0.1, 0.37, 0.8}) EXPECT_LT(DistanceToEdges(result.mesh, {3 * t, 2, 0}), 1e-4);
  EXPECT_LT(result.distance.max, 1e-4);
}

TEST(Retopologize, AThinPlateKeepsItsThickness) {
  const Retopology result = MustRetopologize({Cuboid({1, 0.002, 1})}, {.quads = 400});
  ASSERT_TRUE(IsSound(result.mesh, 400));
  for (const Vec3& p : result.mesh.positions) ASSERT_NEAR(std::abs(p.y - 0.001), 0.001, 1e-4);
}

TEST(Retopologize, ARoundHoleStaysRound) {
  const Retopology result = MustRetopologize({Washer(0.25, 1, 0.3)}, {.quads = 1000});
  ASSERT_TRUE(IsSound(result.mesh, 1000));
  EXPECT_EQ(EulerCharacteristic(result.mesh), 0);
  for (int step = 0; step < 20; ++step) {
    EXPECT_LT(DistanceToEdges(result.mesh, {0.25 * Sin(step), 0.3, 0.25 * Cos(step)}), 0.006);
  }
}

TEST(Retopologize, ASheetStaysOpenWithItsBorderOnTheBorder) {
  const auto cape = [](double u, double v) { return Vec3{(2 * u - 1) * (2 - v), 3 * v, 0.2 * Sin(7 * u) * (1 - v)}; };
  const Retopology result = MustRetopologize({Patch(40, 40, cape)}, {.quads = 500});
  ASSERT_TRUE(IsSound(result.mesh, 500));
  EXPECT_EQ(EulerCharacteristic(result.mesh), 1);
  for (const double t : {0.0, 0.3, 0.6, 1.0}) {
    EXPECT_LT(DistanceToEdges(result.mesh, cape(t, 0)), 0.01);
    EXPECT_LT(DistanceToEdges(result.mesh, cape(0, t)), 0.01);
  }
}

TEST(Retopologize, AnAcuteCornerGetsAQuad) {
  const TriangleMesh spike{.positions = {{0, 0, 0}, {4, 0, 0}, {4, 1.5, 0}}, .faces = {{0, 1, 2}}};
  const Retopology result = MustRetopologize({spike}, {.quads = 300});
  ASSERT_TRUE(IsSound(result.mesh, 300));
  EXPECT_THAT(result.mesh.positions, Contains(Vec3{}));
}

TEST(Retopologize, AWireFarThinnerThanAQuadSurvives) {
  RetopoSource source{Ball({}, {1, 1, 1})};
  Append(source.soup, Doughnut(1.5, 0.015));
  const Retopology result = MustRetopologize(source, {.quads = 1000});
  ASSERT_TRUE(IsSound(result.mesh, 1000));
  for (int step = 0; step < 20; ++step)
    EXPECT_LT(DistanceToEdges(result.mesh, {1.5 * Sin(step), 0, 1.5 * Cos(step)}), 0.03);
}

TEST(Retopologize, MeshesShareTheCountAndKeepTheirPlaces) {
  RetopoSource source{.soup = Ball({}, {2, 2, 2}), .part_of_region = {0, 1}, .part_names = {"large", "small"}};
  TriangleMesh small = Ball({4, 0, 0}, {1, 1, 1});
  small.regions.assign(small.faces.size(), 1);
  Append(source.soup, small);
  const QuadMesh mesh = MustRetopologize(source, {.quads = 1000, .adaptivity = 0}).mesh;
  ASSERT_TRUE(IsSound(mesh, 1000));
  EXPECT_NEAR(std::ranges::count(mesh.regions, 1), 200, 30);
  for (int f = 0; f < mesh.faces.size(); ++f) ASSERT_EQ(mesh.Region(f), CentreOf(mesh, f).x > 2.5 ? 1 : 0);
}

TEST(Retopologize, EdgesFollowTheBorderBetweenMaterials) {
  RetopoSource source{Ball({}, {1, 1, 1})};
  const double level = Sin(kPi / 8);
  for (int f = 0; f < source.soup.faces.size(); ++f) {
    const Vec3 sum = source.soup.Corner(f, 0) + source.soup.Corner(f, 1) + source.soup.Corner(f, 2);
    source.soup.regions.resize(f + 1);
    source.soup.regions[f] = sum.y / 3 > level ? 1 : 0;
  }
  const QuadMesh mesh = MustRetopologize(source, {.quads = 500}).mesh;
  ASSERT_TRUE(IsSound(mesh, 500));
  for (int f = 0; f < mesh.faces.size(); ++f) {
    for (int i = 0; i < 4; ++i) ASSERT_GT((mesh.Corner(f, i).y - level) * (mesh.Region(f) == 1 ? 1 : -1), -0.005);
  }
}

TEST(Retopologize, GivesTheSameBytesOnAnyNumberOfThreads) {
  const RetopoSource source{MeshSample(Elephant(), RawOutput(20000, 3))};
  std::vector<QuadMesh> meshes;
  for (const int threads : {1, 2, 7}) {
    WithThreads(threads, [&] { meshes.push_back(MustRetopologize(source, {.quads = 1500}).mesh); });
    EXPECT_TRUE(meshes.back().positions == meshes[0].positions && meshes.back().faces == meshes[0].faces) << threads;
  }
  EXPECT_TRUE(IsSound(meshes[0], 1500));
}

TEST(Retopologize, TooFewQuadsNamesACountThatWorks) {
  RetopoSource source;
  for (int i = 0; i < 40; ++i) Append(source.soup, Ball({10.0 * (i % 8), 10.0 * std::floor(i / 8.0), 0}, {1, 1, 1}));
  Progress progress;
  const absl::Status status = Retopologize(source, {.quads = 100}, progress).status();
  ASSERT_EQ(status.code(), absl::StatusCode::kOutOfRange) << status;
  std::smatch count;
  const std::string message(status.message());
  ASSERT_TRUE(std::regex_search(message, count, std::regex("at least ([0-9]+)"))) << message;
  const int least = std::stoi(count[1]);
  EXPECT_LE(least, 400);
  EXPECT_TRUE(IsSound(MustRetopologize(source, {.quads = least}).mesh, least, 0.1));
}

TEST(Retopologize, NamesAMeshThatCannotBeMade) {
  RetopoSource source{.soup = Ball({}, {1, 1, 1}), .part_of_region = {0, 1}, .part_names = {"ball", "line"}};
  Append(source.soup, {.positions = {{2, 0, 0}, {3, 0, 0}, {4, 0, 0}}, .faces = {{0, 1, 2}}, .regions = {1}});
  Progress progress;
  EXPECT_THAT(Retopologize(source, {.quads = 200}, progress).status().ToString(), HasSubstr("\"line\""));
}

TEST(Retopologize, StopsWhenCancelled) {
  Progress progress([&progress](const std::string& stage, double) {
    if (stage == "grid") progress.Cancel();
  });
  EXPECT_EQ(Retopologize({Ball({}, {1, 1, 1})}, {.quads = 200}, progress).status().code(),
            absl::StatusCode::kCancelled);
}

TEST(Verdict, NamesAMeshThatWasFusedAway) {
  const Retopology result{.quality = {.quads = 200}, .fused_parts = {1}};
  EXPECT_THAT(Warnings({.part_names = {"coat", "button"}}, {.quads = 200}, result),
              testing::ElementsAre(HasSubstr("\"button\" has no surface of its own")));
}

TEST(Verdict, RefusesAResultBrokenOnPurpose) {
  const RetopoSource source{Ball({}, {1, 1, 1})};
  const Retopology good = MustRetopologize(source, {.quads = 200});
  const auto verdict = [&](const std::function<void(QuadMesh&)>& damage) {
    Retopology result = good;
    damage(result.mesh);
    result.quality = MeasureQuads(result.mesh);
    result.distance = MeasureDistance(SourceSurface(source.soup), result.mesh);
    return CheckSound(source, result, {}).ToString();
  };
  EXPECT_EQ(verdict([](QuadMesh&) {}), "OK");
  EXPECT_THAT(verdict([](QuadMesh& mesh) { mesh.faces.pop_back(); }), HasSubstr("hole"));
  EXPECT_THAT(verdict([](QuadMesh& mesh) { std::ranges::reverse(mesh.faces[0]); }), HasSubstr("manifold"));
  EXPECT_THAT(verdict([](QuadMesh& mesh) {
                mesh.positions[mesh.faces[0][0]] = Lerp(mesh.Corner(0, 0), mesh.Corner(0, 2), 0.8);
              }),
              HasSubstr("inverted"));
}

TEST(Verdict, WarnsOfALargeDistance) {
  const Retopology result = MustRetopologize({MeshSample(Elephant(), {})}, {.quads = 100});
  EXPECT_GT(result.distance.p99, 0.01);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("far from the source")));
}

}  // namespace
}  // namespace vix::remesh_test

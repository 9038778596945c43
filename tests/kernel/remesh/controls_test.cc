#include <gmock/gmock.h>

#include <set>

#include "kernel/base/portable_math.h"
#include "kernel/mesh/subset.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/sample.h"
#include "tests/kernel/remesh/test_shapes.h"

namespace vix::remesh_test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

int CountWhere(const QuadMesh& mesh, const std::function<bool(const Vec3&)>& inside) {
  int count = 0;
  for (int f = 0; f < mesh.faces.size(); ++f) count += inside(CentreOf(mesh, f)) ? 1 : 0;
  return count;
}

TEST(Adaptivity, PutsQuadsWhereTheSurfaceBends) {
  const RetopoSource pill{Ball({}, {1, 0.25, 1})};
  const auto on_rim = [&](double adaptivity) {
    return CountWhere(MustRetopologize(pill, {.quads = 1000, .adaptivity = adaptivity}).mesh,
                      [](const Vec3& p) { return Square(p.x) + Square(p.z) > 0.8; });
  };
  EXPECT_GT(on_rim(1), 1.2 * on_rim(0));
}

TEST(FeatureAngle, DecidesWhatIsACrease) {
  // A roof whose ridge, of 25 degrees, runs askew to its borders.
  const RetopoSource roof{Patch(2, 1, [](double u, double v) {
    return u == 0.5 ? Vec3{0.8 + 0.4 * v, 2 * v, 0} : Vec3{2 * u, 2 * v, u * 0.46 * (0.4 * v - 1.2)};
  })};
  const auto off_ridge = [&](double angle) {
    const QuadMesh mesh = MustRetopologize(roof, {.quads = 200, .feature_angle = angle}).mesh;
    double most = 0;
    for (int i = 1; i < 20; ++i) most = std::max(most, DistanceToEdges(mesh, {0.8 + 0.02 * i, 0.1 * i, 0}));
    return most;
  };
  EXPECT_LT(off_ridge(15), 0.001);
  EXPECT_GT(off_ridge(60), 0.004);
}

TEST(Seams, BecomeEdges) {
  RetopoSource source{Ball({}, {1, 1.5, 1})};
  const auto meridian = [](int step) { return Vec3{0, -1.5 * Cos(kPi * step / 32), Sin(kPi * step / 32)}; };
  for (int step = 4; step < 28; ++step) source.seams.push_back({meridian(step), meridian(step + 1)});
  const QuadMesh mesh = MustRetopologize(source, {.quads = 500}).mesh;
  ASSERT_TRUE(IsSound(mesh, 500));
  for (int step = 4; step <= 28; ++step) EXPECT_LT(DistanceToEdges(mesh, meridian(step)), 0.01) << step;
}

TEST(Density, MultipliesTheQuadsOnAnArea) {
  const auto sheet = [](double u, double v) { return Vec3{2 * u - 1, 2 * v - 1, 0}; };
  for (RetopoSource source : {RetopoSource{Ball({}, {1, 1, 1})}, {Patch(30, 30, sheet)}}) {
    for (const Vec3& p : source.soup.positions) source.density.push_back(p.y > 0 ? 4 : 1);
    const QuadMesh mesh = MustRetopologize(source, {.quads = 2000}).mesh;
    ASSERT_TRUE(IsSound(mesh, 2000));
    const double ratio = static_cast<double>(CountWhere(mesh, [](const Vec3& p) { return p.y > 0.2; })) /
                         CountWhere(mesh, [](const Vec3& p) { return p.y < -0.2; });
    EXPECT_NEAR(ratio, 4, 1.2);
  }
}

TEST(Symmetry, IsExactWithOneSharedSeam) {
  const TriangleMesh elephant = MeshSample(Elephant(), RawOutput(20000, 1));
  for (int axis = 0; axis < 3; ++axis) {
    RetopoSource source{elephant};
    for (Vec3& p : source.soup.positions) p = {p[(3 - axis) % 3], p[(4 - axis) % 3], p[(5 - axis) % 3]};
    Plane plane;
    plane.normal[axis] = 1;
    const Retopology result = MustRetopologize(source, {.quads = 1000, .symmetry = plane});
    ASSERT_TRUE(IsSound(result.mesh, 1000));
    EXPECT_TRUE(result.symmetry.has_value() && result.symmetry->exact);
    EXPECT_EQ(result.quality.open_edges, 0);
    std::set<std::array<double, 3>> places;
    for (const Vec3& p : result.mesh.positions) EXPECT_TRUE(places.insert({p.x, p.y, p.z}).second);
    for (Vec3 p : result.mesh.positions) {
      p[axis] = -p[axis];
      ASSERT_TRUE(places.contains({p.x, p.y, p.z}));
    }
  }
}

TEST(Symmetry, AnyPlaneIsAcceptedAndCalledRounded) {
  const Retopology result =
      MustRetopologize({Ball({1, 2, 0}, {1, 1, 1})}, {.quads = 400, .symmetry = Plane{{2, 1, 0}, -4}});
  ASSERT_TRUE(IsSound(result.mesh, 400));
  EXPECT_TRUE(result.symmetry.has_value() && !result.symmetry->exact);
  EXPECT_THAT(result.warnings, ::testing::IsEmpty());
  for (const Vec3& p : result.mesh.positions) {
    const Vec3 image = p - 0.4 * (2 * p.x + p.y - 4) * Vec3{2, 1, 0};
    ASSERT_TRUE(std::ranges::any_of(result.mesh.positions, [&](const Vec3& q) { return Distance(q, image) < 1e-12; }));
  }
}

TEST(Symmetry, WarnsWhenTheSourceIsNot) {
  const Retopology result =
      MustRetopologize({Ball({-0.4, 0, 0}, {1, 1, 1})}, {.quads = 400, .symmetry = Plane{{1, 0, 0}}});
  EXPECT_THAT(result.warnings, Contains(HasSubstr("far from symmetric")));
  EXPECT_NEAR(result.mesh.Bounds().high.x, 1.4, 0.02);
}

TEST(Symmetry, ALopsidedSourceGetsAWarningAndNoLooseScraps) {
  const RetopoSource elephant{MeshSample(Elephant(), {})};
  const Plane plane{{0, 1, 0}, -elephant.soup.Bounds().Centre().y};
  const Retopology result = MustRetopologize(elephant, {.quads = 1000, .symmetry = plane});
  EXPECT_TRUE(IsSound(result.mesh, 1000));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("far from symmetric")));

  RetopoSource pair{Ball({0.98, 0, 0}, {1, 1, 1})};
  Append(pair.soup, Ball({-0.98, 5, 0}, {1, 1, 1}));
  EXPECT_EQ(MustRetopologize(pair, {.quads = 400, .symmetry = Plane{{1, 0, 0}}}).quality.pieces, 1);
}

TEST(Guides, SteerEdgesAgainstCurvatureFromOffTheSurface) {
  // Two points only, well above a sausage, askew to its rings.
  const Vec3 from{-0.5, -0.4, 1.4}, to{0.5, 0.4, 1.4};
  const Retopology result =
      MustRetopologize({Ball({}, {1, 2.5, 1})}, {.quads = 1000, .guides = {{"askew", {{from, to}}}}});
  ASSERT_TRUE(IsSound(result.mesh, 1000));
  double sum = 0, count = 0;
  for (int f = 0; f < result.mesh.faces.size(); ++f) {
    const Vec3 centre = CentreOf(result.mesh, f);
    if (centre.z < 0 || std::abs(centre.x) > 0.3 || std::abs(centre.y - 0.9 * centre.x) > 0.15) continue;
    const double angle = Degrees(Angle(result.mesh.Corner(f, 1) - result.mesh.Corner(f, 0), to - from));
    sum += std::abs(std::remainder(angle, 90));
    ++count;
  }
  EXPECT_LT(sum / count, 10);
  EXPECT_LT(result.guides.at(0).angle, 10);
}

TEST(Guides, OneWithNoEffectIsReported) {
  const RetopoOptions options{.quads = 300, .guides = {{"far", {{{50, 0, 0}, {51, 0, 0}}}}}};
  const Retopology result = MustRetopologize({Cuboid({4, 0.2, 0.2})}, options);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("far had no effect")));
}

TEST(Preview, IsSoundAndSaysWhatItIs) {
  const Retopology result = MustRetopologize({MeshSample(Elephant(), {})}, {.quads = 2000, .preview = true});
  EXPECT_TRUE(IsSound(result.mesh, 2000, 0.1));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("preview")));
}

TEST(Stages, AreDrawnWithoutChangingTheResult) {
  const RetopoSource source{Washer(0.3, 1, 0.4)};
  const Retopology result = MustRetopologize(source, {.quads = 300, .draw_stages = true});
  EXPECT_TRUE(result.mesh.positions == MustRetopologize(source, {.quads = 300}).mesh.positions);
  std::vector<std::string> names;
  for (const Drawing& stage : result.stages) names.push_back(stage.name);
  ASSERT_THAT(names,
              ::testing::ElementsAre("conditioned", "creases", "working", "field", "singularities", "grid", "patches"));
  EXPECT_EQ(result.stages[1].lines.size(), 4 * 64);
  EXPECT_EQ(result.stages.back().polygons.size(), result.mesh.faces.size());
}

}  // namespace
}  // namespace vix::remesh_test

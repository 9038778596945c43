#include "kernel/field/signed_distance.h"

#include "kernel/base/parallel.h"
#include "kernel/mesh/isosurface.h"
#include "kernel/mesh/subset.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

using shapes::Ball;
using shapes::Both;

DistanceGrid FieldOf(const TriangleMesh& soup, int resolution = 32) {
  Progress progress;
  return SignedDistance(soup, resolution, progress).value();
}

// In spacings.
double WorstError(const DistanceGrid& grid, absl::FunctionRef<double(const Vec3&)> truth) {
  const Lattice lattice{grid.origin, grid.spacing, grid.size};
  double worst = 0;
  for (int i = 0; i < lattice.Count(); ++i) {
    worst = std::max(worst, std::abs(grid.distances[i] - truth(lattice.Position(i))) / grid.spacing);
  }
  return worst;
}

double ToBox(const Vec3& p, const Vec3& half) {
  const Vec3 q = Max(p, -p) - half;
  return Length(Max(q, {})) + std::min(0.0, std::max({q.x, q.y, q.z}));
}

double ToCube(const Vec3& p) { return ToBox(p, {1, 1, 1}); }

TriangleMesh Cube(int n = 1) { return shapes::Triangles(shapes::Cube(n)); }

TEST(SignedDistance, MatchesTheFormulaForACubeAndABall) {
  const DistanceGrid cube = FieldOf(Cube());
  EXPECT_EQ(cube.size, (std::array{32, 32, 32}));
  EXPECT_LT(WorstError(cube, ToCube), 1e-4);
  EXPECT_LT(WorstError(FieldOf(Ball({}, 1, 24)), [](const Vec3& p) { return Length(p) - 1; }), 0.03);
  EXPECT_GT(WorstError(cube, [](const Vec3& p) { return -ToCube(p); }), 1);
}

TEST(SignedDistance, IgnoresFacesBuriedWherePiecesOverlapOrTouch) {
  for (const double half_shift : {0.4, 1.0}) {
    const TriangleMesh bar =
        Both(shapes::Placed(Cube(), 1, {-half_shift, 0, 0}), shapes::Placed(Cube(), 1, {half_shift, 0, 0}));
    EXPECT_LT(WorstError(FieldOf(bar), [&](const Vec3& p) { return ToBox(p, {1 + half_shift, 1, 1}); }), 0.3);
  }
}

TEST(SignedDistance, CapsAHole) {
  TriangleMesh open = Cube(6);
  RemoveFacesIf(open, [&](int face) {
    const Vec3 centre = (open.Corner(face, 0) + open.Corner(face, 1) + open.Corner(face, 2)) / 3;
    return centre.y > 0.99 && std::abs(centre.x) < 0.67 && std::abs(centre.z) < 0.67;
  });
  EXPECT_LT(WorstError(FieldOf(open), ToCube), 0.5);
}

TEST(SignedDistance, KeepsACavityAndGivesASheetNoInside) {
  const DistanceGrid shell = FieldOf(Both(Ball({}, 1, 24), shapes::Reversed(Ball({}, 0.5, 24))));
  EXPECT_LT(WorstError(shell, [](const Vec3& p) { return std::abs(Length(p) - 0.75) - 0.25; }), 0.03);
  const DistanceGrid sheet = FieldOf(shapes::Triangles(shapes::Sheet(8)));
  EXPECT_LT(WorstError(sheet, [](const Vec3& p) { return ToBox(p - Vec3{0.5, 0.5, 0}, {0.5, 0.5, 0}); }), 1e-4);
}

TEST(SignedDistance, DoesNotDependOnHowFacesAreTurnedOrJoined) {
  EXPECT_LT(WorstError(FieldOf(shapes::Reversed(Cube(3))), ToCube), 1e-4);
  for (uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    TriangleMesh soup = shapes::Unwelded(Cube(4));
    for (auto& face : soup.faces) {
      if (random.Below(2) == 0) std::swap(face[1], face[2]);
    }
    EXPECT_LT(WorstError(FieldOf(soup, 12 + random.Below(12)), ToCube), 1e-4) << seed;
  }
}

TEST(SignedDistance, NeverJumpsBetweenNeighboursOnARandomSoup) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const TriangleMesh soup = shapes::RandomSoup(40, 1, seed);
    const DistanceGrid grid = FieldOf(soup, 20);
    const Lattice lattice{grid.origin, grid.spacing, grid.size};
    for (int i = 0; i + 1 < lattice.Count(); ++i) {
      if (lattice.Coordinates(i + 1)[0] == 0) continue;
      ASSERT_LT(std::abs(grid.distances[i] - grid.distances[i + 1]), 1.5 * grid.spacing) << seed;
    }
    WithThreads(1, [&] { EXPECT_EQ(FieldOf(soup, 20).distances, grid.distances); });
  }
}

TEST(SignedDistance, RefusesASoupWithNoArea) {
  Progress progress;
  EXPECT_FALSE(
      SignedDistance({.positions = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, .faces = {{0, 1, 2}}}, 16, progress).ok());
}

}  // namespace
}  // namespace vix

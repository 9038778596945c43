#include "kernel/spatial/triangle_tree.h"

#include <gtest/gtest.h>

#include "kernel/spatial/closest_point.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

SurfacePoint SlowClosest(const TriangleMesh& mesh, const Vec3& p, std::optional<Vec3> normal = std::nullopt) {
  SurfacePoint best;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    if (normal && Dot(mesh.AreaVector(face), *normal) <= 0) continue;
    const Vec3 point = ClosestOnTriangle(p, mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2));
    if (Distance(p, point) < best.distance) best = {point, face, Distance(p, point)};
  }
  return best;
}

// Meets each face's plane, and asks whether that point is on the face.
int SlowFirstHit(const TriangleMesh& mesh, const Vec3& origin, const Vec3& direction) {
  SurfacePoint best;
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const Vec3 normal = mesh.AreaVector(face);
    const double t = Dot(mesh.Corner(face, 0) - origin, normal) / Dot(direction, normal);
    const Vec3 p = origin + t * direction;
    const Vec3 on_face = ClosestOnTriangle(p, mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2));
    if (t >= 0 && t < best.distance && Distance(p, on_face) < 1e-10) best = {p, face, t};
  }
  return best.face;
}

TEST(ClosestOnTriangle, IsAsNearAsAFineGridOfTheTriangle) {
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    const Vec3 p = shapes::RandomPoint(random), a = shapes::RandomPoint(random), b = shapes::RandomPoint(random);
    const Vec3 c = i % 3 == 0 ? Lerp(a, b, i % 2 == 0 ? 1 : 1.5) : shapes::RandomPoint(random);
    double least = kInfinity;
    for (int u = 0; u <= 50; ++u) {
      for (int v = 0; u + v <= 50; ++v)
        least = std::min(least, Distance(p, a + u / 50.0 * (b - a) + v / 50.0 * (c - a)));
    }
    const double found = Distance(p, ClosestOnTriangle(p, a, b, c));
    ASSERT_LE(found, least + 1e-12);
    ASSERT_GE(found, least - 0.04);
  }
}

TEST(TriangleTree, ClosestPointsMatchASearchOfEveryFaceWhateverTheHint) {
  for (int seed = 0; seed < 6; ++seed) {
    const TriangleMesh soup = shapes::Scrambled(shapes::RandomSoup(1 + 150 * seed, 0.2, seed), seed);
    const TriangleTree tree(soup);
    const Box bounds = soup.Bounds();
    Random random(seed);
    for (int i = 0; i < 200; ++i) {
      const Vec3 p = bounds.Centre() + (i % 10 == 0 ? 50 : 0.4) * bounds.Diagonal() * shapes::RandomPoint(random);
      const Vec3 normal = shapes::RandomPoint(random);
      const int hint = random.Below(static_cast<int>(soup.faces.size()) + 1) - 1;
      ASSERT_EQ(tree.Closest(p, hint).position, SlowClosest(soup, p).position);

      const double reach = 0.1 * bounds.Diagonal();
      const SurfacePoint facing = SlowClosest(soup, p, normal);
      ASSERT_EQ(tree.ClosestFacing(p, normal, reach, hint).value_or(SurfacePoint{}).face,
                facing.distance <= reach ? facing.face : kNone);
    }
  }
}

TEST(TriangleTree, ATieGoesToTheLowestFace) {
  const TriangleMesh copies{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .faces = {100, {0, 1, 2}}};
  EXPECT_EQ(TriangleTree(copies).Closest({0.2, 0.2, 1}, 77).face, 0);
  EXPECT_EQ(TriangleTree(copies).FirstHit({0.2, 0.2, 1}, {0, 0, -1})->face, 0);
}

TEST(TriangleTree, RaysMatchASearchOfEveryFace) {
  const TriangleMesh soup = shapes::RandomSoup(400, 0.2, 1);
  const TriangleTree tree(soup);
  Random random(2);
  for (int i = 0; i < 500; ++i) {
    const Vec3 origin = shapes::RandomPoint(random);
    const Vec3 direction = i % 5 == 0 ? Vec3{0, -1, 0} : Normalized(shapes::RandomPoint(random));
    const int expected = SlowFirstHit(soup, origin, direction);
    ASSERT_EQ(tree.FirstHit(origin, direction).value_or(SurfacePoint{}).face, expected);
    ASSERT_EQ(tree.AnyHit(origin, direction), expected != kNone);
  }
}

TEST(TriangleTree, ABoxFindsEveryFaceWithACornerInIt) {
  const TriangleMesh soup = shapes::RandomSoup(500, 0.05, 1);
  const Box box = {{-0.5, -0.2, 0}, {0.3, 0.9, 0.6}};
  std::vector<bool> found(soup.faces.size());
  TriangleTree(soup).ForEachNear(box, [&](int face) { found[face] = true; });
  for (int face = 0; face < found.size(); ++face) {
    const double gap = Distance(soup.Corner(face, 0), Max(box.low, Min(soup.Corner(face, 0), box.high)));
    EXPECT_TRUE(found[face] ? gap < 0.2 : gap > 0);
  }
}

TEST(TriangleTree, AnEmptyMeshHasNoAnswers) {
  const TriangleTree tree{TriangleMesh{}};
  EXPECT_EQ(tree.Closest({}).face, kNone);
  EXPECT_FALSE(tree.AnyHit({}, {1, 0, 0}));
}

}  // namespace
}  // namespace vix

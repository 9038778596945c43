#include "kernel/condition/wrap.h"

#include <gtest/gtest.h>

#include "kernel/base/portable_math.h"
#include "kernel/condition/coarsen.h"
#include "kernel/condition/settle.h"
#include "kernel/mesh/subset.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

constexpr double kSpacing = 0.05;

TriangleMesh Wrapped(const TriangleMesh& soup, WrapOptions options = {}) {
  options.spacing = kSpacing;
  const TriangleTree tree(soup);
  TriangleMesh mesh = Settle(Wrap(tree, options), tree, kSpacing);
  EXPECT_TRUE(shapes::IsOrientedManifold(mesh));
  return mesh;
}

TEST(Wrap, OverlappingAndInnerShellsBecomeTheirOutside) {
  const Vec3 other = {0.8, 0, 0};
  const TriangleMesh mesh = Wrapped(shapes::Both(shapes::Both(shapes::Ball({}, 0.8, 24), shapes::Ball(other, 0.6, 24)),
                                                 shapes::Reversed(shapes::Ball({}, 0.7))));
  EXPECT_EQ(shapes::TopologyOf(mesh), (Topology{.pieces = 1}));
  double sum = 0;
  for (const Vec3& p : mesh.positions) sum += std::abs(std::min(Length(p) - 0.8, Distance(p, other) - 0.6));
  EXPECT_LT(sum / static_cast<double>(mesh.positions.size()), 0.05 * kSpacing);
}

TEST(Wrap, AWireFarThinnerThanTheLatticeIsThickenedAndUnbroken) {
  TriangleMesh ring = shapes::Triangles(shapes::Torus(40, 0.001));
  for (Vec3& p : ring.positions) p.z += 0.4 * p.x + 0.3 * p.y;
  const TriangleMesh mesh = Wrapped(ring);
  EXPECT_EQ(shapes::TopologyOf(mesh), (Topology{.pieces = 1, .handles = 1}));
  EXPECT_GT(shapes::Volume(mesh), 2 * kPi * kPi * Square(0.6 * kSpacing));
}

TEST(Wrap, AWireSurvivesCoarsening) {
  const TriangleMesh ring = shapes::Triangles(shapes::Torus(200, 0.001));
  const TriangleMesh coarse = Coarsen(ring, kSpacing);
  EXPECT_LT(coarse.faces.size(), ring.faces.size() / 20);
  EXPECT_EQ(shapes::TopologyOf(Wrapped(coarse)), (Topology{.pieces = 1, .handles = 1}));
}

TEST(Wrap, OnlyATunnelUnderTheRadiusIsPlugged) {
  const TriangleMesh ring = shapes::Placed(shapes::Triangles(shapes::Torus(30, 0.5)), 0.4, {});
  EXPECT_EQ(shapes::TopologyOf(Wrapped(ring, {.plugging = 0.13})), (Topology{.pieces = 1, .handles = 1}));
  EXPECT_EQ(shapes::TopologyOf(Wrapped(ring, {.plugging = 0.25})), (Topology{.pieces = 1}));
}

TEST(Wrap, ClosingDoesNotBridgeTheEndsOfAnOpenRing) {
  TriangleMesh beads;
  for (int i = 0; i <= 30; ++i) {
    const double angle = 0.33 + (2 * kPi - 0.66) * i / 30;
    Append(beads, shapes::Ball({0.8 * Cos(angle), 0.8 * Sin(angle), 0}, 0.21, 6));
  }
  EXPECT_EQ(shapes::TopologyOf(Wrapped(beads, {.closing = 0.13})), (Topology{.pieces = 1}));
}

TEST(Wrap, TheWindingNumberSpansAHole) {
  TriangleMesh ball = shapes::Ball({}, 0.8, 24);
  const double volume = shapes::Volume(ball);
  RemoveFacesIf(ball, [&](int face) { return ball.Corner(face, 0).z > 0.76; });
  EXPECT_LT(shapes::Volume(Wrapped(ball)), 0.5 * volume);
  EXPECT_NEAR(shapes::Volume(Wrapped(ball, {.spanning = 0.4})), volume, 0.02 * volume);
}

TEST(Wrap, RegionsCarryOverWithoutIslands) {
  TriangleMesh ball = shapes::Ball({}, 0.8, 24);
  for (int face = 0; face < ball.faces.size(); ++face) ball.regions.push_back(ball.AreaVector(face).z > 0 ? 3 : 5);
  ball.regions[100] = 9;
  TriangleMesh mesh = Wrapped(ball);
  TransferRegions(mesh, TriangleTree(ball), 0.05);
  for (int face = 0; face < mesh.faces.size(); ++face) {
    const double height = mesh.Corner(face, 0).z;
    if (std::abs(height) < 2 * kSpacing) continue;
    ASSERT_EQ(mesh.regions[face], height > 0 ? 3 : 5);
  }
}

}  // namespace
}  // namespace vix

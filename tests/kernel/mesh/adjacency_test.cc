#include "kernel/mesh/adjacency.h"

#include <gtest/gtest.h>

#include "kernel/mesh/topology.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(Adjacency, TwinsRunTheOtherWayAndBordersHaveNone) {
  const QuadMesh sheet = shapes::Sheet(5);
  const std::vector<int> twins = Twins(sheet);
  EXPECT_EQ(std::ranges::count(twins, kNone), 20);
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] == kNone) continue;
    EXPECT_EQ(TailOf(sheet, h), HeadOf(sheet, twins[h]));
    EXPECT_EQ(HeadOf(sheet, h), TailOf(sheet, twins[h]));
  }
}

TEST(Adjacency, AnEdgeWithThreeFacesHasNoTwins) {
  const TriangleMesh fin{.positions = std::vector<Vec3>(5), .faces = {{0, 1, 2}, {1, 0, 3}, {1, 0, 4}}};
  EXPECT_EQ(std::ranges::count(Twins(fin), kNone), 9);
  EXPECT_EQ(HalfEdgesByEdge(fin).size(), 7);
  EXPECT_EQ(LoneHalfEdges(HalfEdgesByEdge(fin)).size(), 6);
}

TEST(Adjacency, TopologyCountsPiecesHandlesAndBorders) {
  const TriangleMesh mesh = shapes::Both(shapes::Triangles(shapes::Torus(8, 0.3)), shapes::Triangles(shapes::Sheet(3)));
  EXPECT_EQ(FindTopology(mesh, Twins(mesh)), (Topology{.pieces = 2, .handles = 1, .borders = 1}));
  EXPECT_EQ(BorderLoops(Twins(mesh))[0].size(), 12);
}

TEST(Adjacency, TheTestsOwnCheckRejectsWhatIsNotManifold) {
  const std::vector<Vec3> five(5);
  EXPECT_TRUE(shapes::IsOrientedManifold(shapes::Ball({}, 1, 2)));
  EXPECT_FALSE(shapes::IsOrientedManifold({.positions = five, .faces = {{0, 1, 2}, {0, 3, 4}}}));
  EXPECT_FALSE(shapes::IsOrientedManifold({.positions = five, .faces = {{0, 1, 2}, {1, 0, 3}, {1, 0, 4}}}));
  EXPECT_FALSE(shapes::IsOrientedManifold({.positions = five, .faces = {{0, 1, 2}}}));
}

}  // namespace
}  // namespace vix

#include "kernel/condition/pinholes.h"

#include <gtest/gtest.h>

#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

TEST(Pinholes, ANarrowTunnelIsFilledAndTheRestStaysPut) {
  const TriangleMesh bead = shapes::Triangles(shapes::Torus(40, 0.97));
  TriangleMesh filled = bead;
  EXPECT_EQ(FillPinholes(filled, 0.1, 8), 1);
  EXPECT_TRUE(shapes::IsOrientedManifold(filled));
  EXPECT_EQ(shapes::TopologyOf(filled), (Topology{.pieces = 1}));
  for (int vertex = 0; vertex < bead.positions.size(); ++vertex) {
    if (Length(bead.positions[vertex]) < 0.5) continue;
    ASSERT_EQ(filled.positions[vertex], bead.positions[vertex]);
  }
}

TEST(Pinholes, AThinRingIsNotCut) {
  TriangleMesh ring = shapes::Triangles(shapes::Torus(40, 0.02));
  EXPECT_EQ(FillPinholes(ring, 0.1, 8), 0);
}

TEST(Pinholes, TooManyAreLeftAlone) {
  const TriangleMesh bead = shapes::Triangles(shapes::Torus(40, 0.97));
  TriangleMesh beads = shapes::Both(bead, shapes::Placed(bead, 1, {5, 0, 0}));
  EXPECT_EQ(FillPinholes(beads, 0.1, 1), kNone);
  EXPECT_EQ(shapes::TopologyOf(beads).handles, 2);
}

}  // namespace
}  // namespace vix

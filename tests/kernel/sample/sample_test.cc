#include "kernel/sample/sample.h"

#include <gtest/gtest.h>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/mesh/adjacency.h"
#include "kernel/mesh/topology.h"
#include "kernel/sample/figures.h"

namespace vix {
namespace {

Topology TopologyOf(const TriangleMesh& mesh) { return FindTopology(mesh, Twins(mesh)); }

TEST(MeshSample, MakesATorusOfTheRightAreaAndCount) {
  Solid torus;
  torus.Add(Ring{.axis = {0, 0.6, 0.8}, .radius = 1, .ball_radius = 0.25}, 0);
  for (const int triangles : {5'000, 510'000}) {  // The second is subdivided.
    const TriangleMesh mesh = MeshSample(torus, {.triangles = triangles});
    EXPECT_EQ(TopologyOf(mesh), (Topology{.pieces = 1, .handles = 1}));
    EXPECT_NEAR(static_cast<double>(mesh.faces.size()) / triangles, 1, 0.05);
    EXPECT_NEAR(mesh.Area() / Square(kPi), 1, 50.0 / triangles);
  }
}

TEST(MeshSample, MakesEachRandomSolidClosed) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const TriangleMesh mesh = MeshSample(RandomSolid(seed), {.triangles = 5000, .roughness = 0.002, .seed = seed});
    EXPECT_EQ(TopologyOf(mesh).borders, 0) << seed;
    EXPECT_NEAR(static_cast<double>(mesh.faces.size()), 5000, 400) << seed;
  }
}

TEST(MeshSample, LeavesTheFlawsAskedForAlikeOnAnyNumberOfThreads) {
  const SampleOptions options{.triangles = 40'000, .roughness = 0.001, .specks = 3, .holes = 2, .seed = 1};
  TriangleMesh one, many;
  WithThreads(1, [&] { one = MeshSample(Elephant(), options); });
  WithThreads(7, [&] { many = MeshSample(Elephant(), options); });
  EXPECT_TRUE(one.positions == many.positions && one.faces == many.faces);
  EXPECT_EQ(TopologyOf(one).pieces, 4);
  EXPECT_EQ(TopologyOf(one).borders, 2);
}

TEST(Solid, CarvesWhatItAdded) {
  Solid solid;
  solid.Add(Limb{{-2, 0, 0}, {2, 0, 0}, 1, 1}, 0);
  solid.Carve(Limb{{0, 0, -2}, {0, 0, 2}, 0.5, 0.5}, 0);
  EXPECT_EQ(solid.SignedDistance({0, 0, 0}), 0.5);
  EXPECT_EQ(solid.SignedDistance({2, 0, 0}), -1);
  EXPECT_EQ(solid.SignedDistance({5, 0, 0}), 2);
}

}  // namespace
}  // namespace vix

#include "kernel/mesh/half_edge_mesh.h"

#include "kernel/base/random.h"
#include "kernel/remesh/working_mesh.h"
#include "tests/kernel/remesh/test_shapes.h"

namespace vix {
namespace {

// Returns the Euler characteristic.
int CheckLinks(const HalfEdgeMesh& mesh) {
  int half_edges = 0, spokes = 0, vertices = 0;
  for (int h = 0; h < mesh.HalfEdgeSlots(); ++h) {
    if (!mesh.HasEdge(h)) continue;
    ++half_edges;
    EXPECT_TRUE(mesh.Previous(mesh.Next(h)) == h && mesh.From(mesh.Next(h)) == mesh.To(h) &&
                mesh.Face(mesh.Next(h)) == mesh.Face(h) && mesh.Find(mesh.From(h), mesh.To(h)) == h);
  }
  for (int v = 0; v < mesh.VertexSlots(); ++v) {
    if (!mesh.HasVertex(v)) continue;
    ++vertices;
    spokes += static_cast<int>(mesh.Spokes(v).size());
  }
  EXPECT_EQ(spokes, half_edges);
  return vertices - half_edges / 2 + mesh.CountFaces();
}

void EditAtRandom(HalfEdgeMesh& mesh, Random& random, int edits) {
  for (int i = 0; i < edits; ++i) {
    const int h = random.Below(mesh.HalfEdgeSlots()), kind = random.Below(8);
    if (!mesh.HasEdge(h)) continue;
    if (kind == 0) {
      SplitTriangleEdge(mesh, h, {random.Uniform(), 0, 0});
    } else if (kind < 3) {
      if (CanFlip(mesh, h)) mesh.RotateEdge(h);
    } else if (mesh.CanCollapse(h)) {
      mesh.Collapse(h);
    }
  }
}

TEST(HalfEdgeMesh, RandomEditsKeepTheTopology) {
  const TriangleMesh sheet = remesh_test::Patch(5, 5, [](double u, double v) { return Vec3{u, v, 0}; });
  Random random(1);
  for (const TriangleMesh& start : {sheet, remesh_test::Cuboid({1, 1, 1}), remesh_test::Washer(1, 2, 1)}) {
    HalfEdgeMesh mesh(start);
    const int euler = CheckLinks(mesh);
    for (int round = 0; round < 40; ++round) {
      EditAtRandom(mesh, random, 100);
      ASSERT_EQ(CheckLinks(mesh), euler);
      mesh = mesh.Compacted();
    }
  }
}

TEST(HalfEdgeMesh, RollbackUndoesEveryEdit) {
  const TriangleMesh start = remesh_test::Washer(1, 2, 1);
  HalfEdgeMesh mesh(start);
  Random random(2);
  mesh.Checkpoint();
  EditAtRandom(mesh, random, 300);
  EXPECT_NE(mesh.ToFaces<3>().faces, start.faces);
  mesh.Rollback();
  EXPECT_EQ(mesh.ToFaces<3>().faces, start.faces);
  EXPECT_TRUE(mesh.ToFaces<3>().positions == start.positions);
}

TEST(HalfEdgeMesh, SplitVertexOpensAQuad) {
  HalfEdgeMesh mesh(remesh_test::Washer(1, 2, 1));
  const IndexList spokes = mesh.Spokes(0);
  const int added = mesh.SplitVertex(spokes[0], spokes[3], {});
  EXPECT_EQ(CheckLinks(mesh), 0);
  EXPECT_EQ(mesh.Spokes(added).size(), 4);
  EXPECT_EQ(mesh.Corners<4>(spokes[0]), (std::array{0, mesh.To(spokes[0]), added, mesh.To(spokes[3])}));
}

}  // namespace
}  // namespace vix

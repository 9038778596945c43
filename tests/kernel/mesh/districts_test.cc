#include "kernel/mesh/districts.h"

#include <atomic>

#include "kernel/base/parallel.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

// Collapses edges all over the mesh, each only if its district may.
TriangleMesh Thinned(const TriangleMesh& source, int threads, int& visits) {
  HalfEdgeMesh mesh(source);
  std::atomic<int> calls = 0;
  const auto collapse = [&](District& district) {
    ++calls;
    for (const int h : district.edges) {
      if (h % 14 == 0 && mesh.HasEdge(h) && district.ClaimEnds(h) && mesh.CanCollapse(h)) mesh.Collapse(h);
    }
  };
  WithThreads(threads, [&] { Districts(mesh).EditEdges(collapse); });
  visits = calls;
  return mesh.ToFaces<3>();
}

TEST(Districts, EditsSideBySideLeaveTheSameManifoldOnAnyNumberOfThreads) {
  for (const QuadMesh& quads : {shapes::Cube(50), shapes::Sheet(120)}) {
    const TriangleMesh source = shapes::Triangles(quads);
    int visits = 0;
    const TriangleMesh alone = Thinned(source, 1, visits);
    EXPECT_GT(visits, 4);
    EXPECT_LT(alone.faces.size(), source.faces.size() * 3 / 4);
    EXPECT_TRUE(shapes::IsOrientedManifold(alone));
    EXPECT_EQ(shapes::TopologyOf(alone), shapes::TopologyOf(source));
    for (const int threads : {2, 5}) EXPECT_TRUE(Thinned(source, threads, visits).faces == alone.faces);
  }
}

TEST(Districts, EachVertexIsClaimedOnce) {
  const HalfEdgeMesh mesh(shapes::Triangles(shapes::Sheet(120)));
  std::vector<int> claims(mesh.VertexSlots());
  Districts(mesh).EditVertices([&](District& district) {
    for (const int v : district.vertices) {
      if (district.ClaimVertex(v)) ++claims[v];
    }
  });
  EXPECT_EQ(std::ranges::count(claims, 1), std::ssize(claims));
}

}  // namespace
}  // namespace vix

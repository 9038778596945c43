#include "kernel/remesh/uncrossing.h"

#include "kernel/spatial/crossings.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

constexpr int kAcross = 6;

// The two sides of a wall, which face away from each other. Their vertices are not opposite.
QuadMesh Wall(double thickness) {
  QuadMesh wall = shapes::Sheet(kAcross);
  const QuadMesh front = wall;
  const int count = static_cast<int>(front.positions.size());
  for (const Vec3& point : front.positions) wall.positions.push_back(point + Vec3{0.03, 0.05, -thickness});
  for (const auto& [a, b, c, d] : front.faces) wall.faces.push_back({d + count, c + count, b + count, a + count});
  wall.regions.clear();
  return wall;
}

size_t CountCrossings(const HalfEdgeMesh& quads) {
  return FindCrossings(TriangleTree(shapes::Triangles(quads.ToFaces<4>()))).size();
}

TEST(Uncross, PutsEachSideOfAThinWallBackOnItsOwnSide) {
  const QuadMesh wall = Wall(0.002);
  const TriangleTree surface(shapes::Triangles(wall));
  HalfEdgeMesh quads(wall);
  for (int f = 0; f < quads.FaceSlots(); ++f) quads.SetFacing(f, Normalized(quads.AreaVector(f)));
  const int middle = kAcross / 2 * (kAcross + 2);
  quads.SetPosition(middle, quads.Position(middle) - Vec3{0, 0, 0.01});
  ASSERT_GT(CountCrossings(quads), 0);

  Uncross(quads, {.tree = surface, .quad_size = 1.0 / kAcross});
  EXPECT_EQ(CountCrossings(quads), 0);
  for (int v = 0; v < quads.VertexSlots(); ++v) EXPECT_LT(Length(quads.Position(v) - wall.positions[v]), 0.02);
}

}  // namespace
}  // namespace vix

#include "kernel/base/random.h"
#include "kernel/remesh/all_quads.h"
#include "kernel/remesh/extraction.h"
#include "kernel/remesh/finishing.h"
#include "kernel/remesh/rewiring.h"
#include "kernel/remesh/singularities.h"
#include "kernel/remesh/working_mesh.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/sample.h"
#include "tests/kernel/remesh/test_shapes.h"

namespace vix::remesh_test {
namespace {

struct Solved {
  Solved(const TriangleMesh& surface, double quad_size)
      : mesh(surface),
        curves(TraceCurves(mesh, {}, {.quad_size = quad_size})),
        working(BuildWorkingMesh(mesh, curves, quad_size)),
        frames(working),
        field(SolveCrossField(working, frames, {}, quad_size).value()) {}

  GridMap Map(double cells) const {
    const std::vector<Vec2> sizes(working.FaceSlots(), {0.1, 0.1});
    return GridMapSolver::Create(working, frames, field, sizes).value().Solve(cells, 0.02 * cells);
  }

  HalfEdgeMesh mesh;
  std::vector<Curve> curves;
  HalfEdgeMesh working;
  TangentFrames frames;
  CrossField field;
};

void ExpectClosedManifold(const HalfEdgeMesh& mesh, int euler) {
  for (int f = 0; f < mesh.FaceSlots(); ++f) ASSERT_TRUE(!mesh.HasFace(f) || mesh.Sides(f).size() == 4);
  const QuadQuality quality = MeasureQuads(mesh.ToFaces<4>());
  EXPECT_EQ(quality.open_edges + quality.nonmanifold_edges + quality.nonmanifold_vertices + quality.misoriented_edges,
            0);
  EXPECT_EQ(EulerCharacteristic(mesh.ToFaces<4>()), euler);
}

TEST(TraceCurves, FindsTheCreasesOfABoxAndNoneInNoise) {
  HalfEdgeMesh box(Cuboid({1, 2, 3}));
  EXPECT_EQ(TraceCurves(box, {}, {.quad_size = 0.1}).size(), 12);
  TriangleMesh rough = Doughnut(1, 0.4);
  Random random(1);
  for (Vec3& p : rough.positions) p += 0.04 * Vec3{random.Uniform(-1, 1), random.Uniform(-1, 1), random.Uniform(-1, 1)};
  HalfEdgeMesh noise(rough);
  EXPECT_EQ(TraceCurves(noise, {}, {.quad_size = 0.1}).size(), 0);
}

TEST(CrossField, HasLegalSingularitiesThatAddUpToTheEulerCharacteristic) {
  for (int seed = 0; seed < 4; ++seed) {
    const Solved solved(MeshSample(RandomSolid(seed, {.rings = seed}), {.triangles = 6000}), 0.1);
    int index = 0;
    for (const Sector& sector : FindSectors(solved.working, solved.frames, solved.field)) {
      if (sector.whole) {
        EXPECT_NEAR(sector.quads, 4, 1);
      }
      index -= sector.quads;
    }
    const int vertices = solved.working.VertexSlots();
    EXPECT_EQ(index + 4 * vertices, 4 * (vertices - solved.working.FaceSlots() / 2));
  }
}

TEST(GridMap, ChartsDifferByQuarterTurnsAndWholeShifts) {
  const Solved solved(MeshSample(RandomSolid(5, {.rings = 2}), {.triangles = 6000}), 0.1);
  const GridMap map = solved.Map(900);
  EXPECT_NEAR(map.cells, 900, 27);
  for (int h = 0; h < solved.working.HalfEdgeSlots(); ++h) {
    const Vec2 shift = map.corner[solved.working.Next(Twin(h))] - Turned(map.corner[h], map.turn[h]);
    ASSERT_TRUE(shift == map.corner[Twin(h)] - Turned(map.corner[solved.working.Next(h)], map.turn[h]));
    ASSERT_TRUE(shift == (Vec2{std::round(shift.x), std::round(shift.y)}));
  }
}

TEST(ExtractGrid, AFoldedOrVanishedMapStillGivesAManifoldOfQuads) {
  const Solved solved(Doughnut(1, 0.4), 0.15);
  for (const double noise : {0.0, 0.5, 3.0}) {
    GridMap map = solved.Map(400);
    Random random(7);
    for (int v = 0; v < solved.working.VertexSlots(); ++v) {
      Vec2 move =
          Vec2{std::round(64 * random.Uniform(-noise, noise)), std::round(64 * random.Uniform(-noise, noise))} / 64;
      for (const int h : solved.working.Spokes(v)) {
        map.corner[h] = noise == 0 ? Vec2{} : map.corner[h] + move;
        move = Turned(move, map.turn[solved.working.Previous(h)]);
      }
    }
    HalfEdgeMesh mesh = ExtractGrid(solved.working, map, 0.05);
    MakeAllQuads(mesh);
    RemoveDoublets(mesh);
    ExpectClosedManifold(mesh, 0);
  }
}

TEST(FinishQuads, MakesSoundQuadsOfAnyTriangles) {
  const TriangleMesh surface = Ball({}, {1, 2, 0.5});
  const Solved solved(surface, 0.15);
  const TriangleTree tree(surface);
  for (const auto route : {MakeAllQuads, Subdivide}) {
    HalfEdgeMesh mesh = Coarsen(solved.working, solved.curves, 0.3);
    route(mesh);
    RemoveDoublets(mesh);
    EXPECT_TRUE(FinishQuads(mesh, {tree, solved.curves, {}, 0.2}, false).empty());
    ExpectClosedManifold(mesh, 2);
    EXPECT_TRUE(IsSound(mesh.ToFaces<4>(), mesh.CountFaces()));
  }
}

}  // namespace
}  // namespace vix::remesh_test

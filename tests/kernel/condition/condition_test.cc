#include "kernel/condition/condition.h"

#include <gtest/gtest.h>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/measure/surface_distance.h"
#include "kernel/mesh/isosurface.h"
#include "kernel/mesh/subset.h"
#include "kernel/sample/figures.h"
#include "kernel/sample/sample.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

// So few quads make the lattice coarse, and the tests quick.
constexpr int kFewQuads = 100;

ConditionedSurface Conditioned(const TriangleMesh& soup, const ConditionOptions& options = {.quads = kFewQuads}) {
  Progress progress;
  ConditionedSurface surface = Condition(soup, options, progress).value();
  EXPECT_TRUE(shapes::IsOrientedManifold(surface.mesh));
  return surface;
}

// Smooth, but with no exact planes that would mark it as a hard surface.
TriangleMesh Lump(const Vec3& centre, double radius, int n = 10) {
  TriangleMesh mesh = shapes::Ball({}, 1, n);
  Random random(1);
  for (Vec3& position : mesh.positions) position = random.Uniform(0.995, 1.005) * position;
  return shapes::Placed(mesh, radius, centre);
}

TriangleMesh HeapOfLumps() {
  TriangleMesh heap;
  for (int i = 0; i < 4; ++i) Append(heap, Lump({0.7 * i, 0.2 * (i % 2), 0}, 0.6));
  return heap;
}

// A square plate with a square hole through it.
TriangleMesh DrilledPlate(double hole) {
  TriangleMesh plate = shapes::Triangles(shapes::Torus(4, 0.5));
  for (int vertex = 0; vertex < 16; ++vertex) {
    const int around = vertex / 4, across = vertex % 4;
    const double radius = across == 0 || across == 3 ? 1 : hole;
    plate.positions[vertex] = {radius * Cos(around * kPi / 2), radius * Sin(around * kPi / 2), across < 2 ? 0.1 : -0.1};
  }
  return plate;
}

// The sides of the voxels that a unit sphere passes through. Neighbours often share only an edge.
TriangleMesh VoxelShell(double spacing) {
  const Lattice lattice = Lattice::Around({{-1, -1, -1}, {1, 1, 1}}, spacing, 2);
  const auto filled = [&](const Vec3& p) { return std::abs(Length(p) - 1) < 0.55 * spacing; };
  const TriangleMesh cube = shapes::Triangles(shapes::Cube(1));
  TriangleMesh shell;
  for (int i = 0; i < lattice.Count(); ++i) {
    const Vec3 centre = lattice.Position(i);
    if (!filled(centre)) continue;
    TriangleMesh voxel = shapes::Placed(cube, spacing / 2, centre);
    RemoveFacesIf(voxel, [&](int face) { return filled(centre + spacing * Normalized(cube.AreaVector(face))); });
    Append(shell, voxel);
  }
  return shell;
}

TEST(Condition, ACleanPartKeepsItsVerticesAndItsSmallestHole) {
  const TriangleMesh plate = shapes::Scrambled(DrilledPlate(0.002), 1);
  const ConditionedSurface surface = Conditioned(shapes::Unwelded(plate));
  EXPECT_TRUE(std::ranges::is_permutation(surface.mesh.positions, plate.positions));
  EXPECT_EQ(shapes::TopologyOf(surface.mesh), (Topology{.pieces = 1, .handles = 1}));
  EXPECT_TRUE(surface.rebuilt.empty());
}

TEST(Condition, SimplificationGivesUpThatHole) {
  const ConditionedSurface surface = Conditioned(DrilledPlate(0.002), {.quads = kFewQuads, .simplification = 1});
  EXPECT_EQ(shapes::TopologyOf(surface.mesh), (Topology{.pieces = 1}));
  EXPECT_EQ(surface.report.closed_handles, 1);
  EXPECT_EQ(surface.rebuilt, std::vector<bool>(surface.mesh.faces.size(), true));
}

TEST(Condition, APinholeInAGeneratedMeshGoesWithoutARebuild) {
  const ConditionedSurface surface = Conditioned(shapes::Triangles(shapes::Torus(60, 0.99)));
  EXPECT_EQ(shapes::TopologyOf(surface.mesh), (Topology{.pieces = 1}));
  EXPECT_TRUE(surface.rebuilt.empty());
}

TEST(Condition, SpecksAndInnerShellsGoUnlessTheyAreAWholePart) {
  TriangleMesh soup;
  int region = 0;
  for (TriangleMesh piece : {Lump({}, 1), shapes::Reversed(Lump({}, 0.9)), Lump({1.3, 0, 0}, 0.01)}) {
    piece.regions.assign(piece.faces.size(), region++);
    Append(soup, piece);
  }
  const ConditionedSurface one_part = Conditioned(soup);
  EXPECT_EQ(one_part.mesh.regions, std::vector<int>(soup.faces.size() / 3, 0));
  EXPECT_EQ(one_part.report.specks, 1);
  EXPECT_EQ(one_part.report.hidden_pieces, 1);
  EXPECT_EQ(Conditioned(soup, {.quads = kFewQuads, .part_of_region = {0, 1, 2}}).mesh.faces.size(), soup.faces.size());
}

TEST(Condition, PartsAreFusedOnlyWhenSimplifying) {
  TriangleMesh heap = HeapOfLumps();
  for (int face = 0; face < heap.faces.size(); ++face) heap.regions.push_back(2 * face >= heap.faces.size());
  ConditionOptions options{.quads = kFewQuads, .part_of_region = {0, 1}};
  EXPECT_EQ(shapes::TopologyOf(Conditioned(heap, options).mesh), (Topology{.pieces = 2}));
  options.simplification = 1;
  const TriangleMesh fused = Conditioned(heap, options).mesh;
  EXPECT_EQ(shapes::TopologyOf(fused), (Topology{.pieces = 1}));
  EXPECT_NEAR(std::ranges::count(fused.regions, 1), 0.5 * fused.faces.size(), 0.05 * fused.faces.size());
}

TEST(Condition, ACapeStaysOpenWhileTheBodyIsRebuilt) {
  const TriangleMesh soup = shapes::Both(HeapOfLumps(), shapes::Placed(shapes::Triangles(shapes::Sheet(6)), 1.5, {}));
  const TriangleMesh mesh = Conditioned(soup).mesh;
  EXPECT_EQ(shapes::TopologyOf(mesh), (Topology{.pieces = 2, .borders = 1}));
  const SurfaceDistance distance = MeasureDistance(SourceSurface(soup), mesh);
  EXPECT_EQ(distance.backward + distance.new_open_edges, 0);
  EXPECT_LT(distance.p99, 0.006);
}

TEST(Condition, ADoubleSidedSheetBecomesAThinSolid) {
  const TriangleMesh sheet = shapes::Triangles(shapes::Sheet(4));
  const TriangleMesh mesh = Conditioned(shapes::Both(sheet, shapes::Reversed(sheet))).mesh;
  EXPECT_EQ(shapes::TopologyOf(mesh), (Topology{.pieces = 1}));
  EXPECT_GT(shapes::Volume(mesh), 0.005);
  EXPECT_LT(shapes::Volume(mesh), 0.03);
}

TEST(Condition, ButtonsThatLieOnASheetGo) {
  const TriangleMesh sheet = shapes::Triangles(shapes::Sheet(4));
  const TriangleMesh soup = shapes::Both(sheet, shapes::Placed(sheet, 0.2, {0.3, 0.3, 0.002}));
  EXPECT_EQ(Conditioned(soup, {.quads = kFewQuads, .simplification = 1}).mesh.faces.size(), sheet.faces.size());
}

TEST(Condition, ADensePinchedDoubleWallBecomesOneSolid) {
  const TriangleMesh soup = VoxelShell(0.02);
  const ConditionedSurface surface = Conditioned(soup);
  EXPECT_EQ(shapes::TopologyOf(surface.mesh), (Topology{.pieces = 1}));
  EXPECT_GT(shapes::Volume(surface.mesh), 4 * kPi / 3 * 0.9);
  EXPECT_EQ(surface.report.nonmanifold_repairs, 0);  // It was not mended first.
  EXPECT_GT(surface.report.reduced_faces, soup.faces.size() / 2);
}

TEST(Condition, ADenseCleanMeshIsReducedInPlace) {
  const ConditionedSurface surface = Conditioned(shapes::Triangles(shapes::Cube(105)));
  EXPECT_LT(surface.mesh.faces.size(), 90'000);
  EXPECT_NEAR(shapes::Volume(surface.mesh), 8, 1e-9);
  EXPECT_TRUE(surface.rebuilt.empty());
}

TEST(Condition, TurningScalingAndShufflingChangeNothingInKind) {
  const TriangleMesh soup = shapes::Both(HeapOfLumps(), shapes::Triangles(shapes::Torus(30, 0.2)));
  const TriangleMesh plain = Conditioned(soup).mesh;
  for (int seed = 0; seed < 2; ++seed) {
    const TriangleMesh scrambled = shapes::Scrambled(soup, seed), mesh = Conditioned(scrambled).mesh;
    EXPECT_EQ(shapes::TopologyOf(mesh), shapes::TopologyOf(plain));
    EXPECT_NEAR(mesh.Area() / scrambled.Area(), plain.Area() / soup.Area(), 0.01);
  }
}

TEST(Condition, SpoiltRandomSolidsComeOutClosedAndNear) {
  for (int seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    TriangleMesh soup = MeshSample(RandomSolid(seed), RawOutput(4000, seed));
    if (seed % 2 == 0) Append(soup, MeshSample(RandomSolid(seed + 100), {.triangles = 3000}));
    soup = shapes::Scrambled(shapes::Unwelded(soup), seed);
    const TriangleMesh mesh = Conditioned(soup).mesh;
    EXPECT_EQ(shapes::TopologyOf(mesh).borders, 0);
    EXPECT_LT(MeasureDistance(SourceSurface(soup), mesh).p99, 0.01);
  }
}

TEST(Condition, EveryLevelMakesAManifoldOfLooseTriangles) {
  for (int level = 0; level <= kMaxSimplification; ++level) {
    const TriangleMesh soup = shapes::RandomSoup(200, 0.3, level);
    EXPECT_GT(Conditioned(soup, {.quads = 50, .simplification = level}).mesh.Area(), 0.3 * soup.Area());
  }
}

TEST(Condition, GivesTheSameMeshOnAnyNumberOfThreads) {
  TriangleMesh one, several;
  WithThreads(1, [&] { one = Conditioned(HeapOfLumps()).mesh; });
  WithThreads(7, [&] { several = Conditioned(HeapOfLumps()).mesh; });
  EXPECT_EQ(one.faces, several.faces);
  EXPECT_EQ(one.positions, several.positions);
}

TEST(Condition, NoAreaIsAnError) {
  Progress progress;
  const TriangleMesh line{.positions = {{0, 0, 0}, {0.1, 0.2, 0.3}, {0.3, 0.6, 0.9}}, .faces = {{0, 1, 2}}};
  for (const TriangleMesh& soup : {TriangleMesh{}, line}) {
    EXPECT_EQ(Condition(soup, {}, progress).status().code(), absl::StatusCode::kInvalidArgument);
  }
}

}  // namespace
}  // namespace vix

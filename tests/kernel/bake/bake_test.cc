#include "kernel/bake/bake.h"

#include "kernel/bake/face_finder.h"
#include "kernel/bake/texel_owners.h"
#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/scene/flatten.h"
#include "kernel/spatial/triangle_tree.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix::bake {
namespace {

TEST(FaceFinder, AgreesWithTheTriangleTreeOnEveryInstructionSet) {
  const TriangleMesh soup = shapes::RandomSoup(500, 0.3, 1);
  const TriangleTree tree(soup);
  for (const char* options : {"", "isa=sse2"}) {
    const FaceFinder finder = FaceFinder::Build(soup, options).value();
    Random random(2);
    std::vector<FaceHit> hits;
    for (int i = 0; i < 1000; ++i) {
      const Line line{1.5 * shapes::RandomPoint(random), Normalized(shapes::RandomPoint(random))};
      finder.Crossings(line, 0.7, hits);
      const auto ahead = std::ranges::find_if(hits, [](const FaceHit& hit) { return hit.along >= 0; });
      const std::optional<SurfacePoint> first = tree.FirstHit(line.origin, line.direction, 0.7);
      ASSERT_EQ(ahead == hits.end() ? kNone : ahead->face, first ? first->face : kNone);
      ASSERT_EQ(finder.Blocked(line, 0.7), first.has_value());
      ASSERT_EQ(finder.Closest(line, kInfinity, [](int) { return true; })->face, tree.Closest(line.origin).face);
    }
  }
}

TEST(TexelOwners, OwnsWhatFilteringReadsAndNothingFarOff) {
  constexpr int kSize = 70;
  Random random(3);
  for (int round = 0; round < 50; ++round) {
    FlatTriangle triangle;
    for (Vec2& corner : triangle) corner = {random.Uniform(-10, kSize + 10), random.Uniform(-10, kSize + 10)};
    const auto lifted = [](Vec2 p) { return Vec3{p.x, p.y, 0}; };
    const TriangleTree tree({{lifted(triangle[0]), lifted(triangle[1]), lifted(triangle[2])}, {{0, 1, 2}}});
    const TexelOwners owners = FindOwners({&triangle, 1}, kSize);
    for (int y = 0; y < kSize; ++y) {
      for (int x = 0; x < kSize; ++x) {
        const double gap = tree.Closest({x + 0.5, y + 0.5, 0}).distance;
        ASSERT_TRUE(owners.triangles.At(x, y) == kNone ? gap > 1.25 : gap < 1.5) << gap;
      }
    }
    // A centre on an edge does not count as stacked.
    EXPECT_NEAR(FindOwners(std::array{triangle, triangle}, kSize).stacked, owners.inside, 1);
  }
}

constexpr int kRings = 8;

template <int N>
Scene SceneOf(const FaceMesh<N>& mesh) {
  return Unflatten(mesh, {.parts = {{}}, .part_of_region = {0}, .material_of_region = {kNone}});
}

// Each quad is an island, in a cell of a grid.
Scene WithCells(const QuadMesh& quads) {
  Scene scene = SceneOf(quads);
  const int side = static_cast<int>(std::ceil(std::sqrt(quads.faces.size())));
  Attribute uvs{std::string(kTextureCoordinates), 2};
  for (int face = 0; face < quads.faces.size(); ++face) {
    const auto [row, column] = std::div(face, side);
    for (const Vec2 corner : {Vec2{0.15, 0.85}, {0.85, 0.85}, {0.85, 0.15}, {0.15, 0.15}}) {
      uvs.values.push_back(static_cast<float>((column + corner.x) / side));
      uvs.values.push_back(static_cast<float>((row + corner.y) / side));
    }
  }
  scene.meshes[0].primitives[0].corner_attributes.push_back(uvs);
  return scene;
}

struct Baked {
  Fit fit;
  Maps maps;
};

Baked BakeAll(Scene low, const Scene& high, const std::string& embree = "") {
  const Options options{
      .maps = {.resolution = 128, .normal = true, .occlusion = true, .displacement = true, .trace_occlusion = true},
      .embree = embree};
  const SheetPlan plan = PlanSheets(low).value();
  Progress progress;
  Baked baked;
  const auto take = [&](const Sheet&, Maps maps) {
    baked.maps = std::move(maps);
    return absl::OkStatus();
  };
  baked.fit = Bake(low, plan.sheets, high, std::vector<SourceMaterial>(1), options, progress, take).value();
  return baked;
}

TEST(Bake, GivesTheSameBytesOnAnyThreadsAndInstructionSet) {
  const Scene low = WithCells(shapes::Torus(kRings, 0.4));
  const Scene high = SceneOf(shapes::Both(shapes::Triangles(shapes::Torus(40, 0.38)), shapes::RandomSoup(60, 0.2, 4)));
  Maps plain, wide;
  WithThreads(1, [&] { plain = BakeAll(low, high, "isa=sse2").maps; });
  WithThreads(5, [&] { wide = BakeAll(low, high).maps; });
  EXPECT_TRUE(plain.normal == wide.normal && plain.occlusion == wide.occlusion);
  EXPECT_TRUE(plain.displacement == wide.displacement);
  EXPECT_EQ(plain.missed_texels, wide.missed_texels);
}

TEST(Bake, HardensCreasesAndNotThinLimbs) {
  const Scene box = WithCells(shapes::Cube(2));
  EXPECT_EQ(BakeAll(box, SceneOf(shapes::Cube(5))).fit.hard_edges, 24);
  EXPECT_EQ(BakeAll(WithCells(shapes::Torus(kRings, 0.4)), SceneOf(shapes::Torus(96, 0.4))).fit.hard_edges, 0);
}

TEST(Bake, DoesNotMindASourceThatIsInsideOut) {
  const Scene low = WithCells(shapes::Torus(2 * kRings, 0.1));
  const TriangleMesh ring = shapes::Triangles(shapes::Torus(48, 0.1));
  const Maps right = BakeAll(low, SceneOf(ring)).maps, wrong = BakeAll(low, SceneOf(shapes::Reversed(ring))).maps;
  for (size_t i = 0; i < right.normal.pixels.size(); ++i) {
    for (int channel = 0; channel < 3; ++channel)
      ASSERT_NEAR(right.normal.pixels[i][channel], wrong.normal.pixels[i][channel], 1);
  }
}

TEST(Bake, OcclusionIsTheShareOfTheSkyThatABallHides) {
  constexpr double kRadius = 0.1, kHeight = 0.16;
  const QuadMesh floor = shapes::Sheet(1);
  const Scene high = SceneOf(shapes::Both(shapes::Triangles(floor), shapes::Ball({0.5, 0.5, kHeight}, kRadius)));
  const Raster occlusion = BakeAll(WithCells(floor), high).maps.occlusion;
  EXPECT_NEAR(occlusion.At(64, 64)[0] / 255.0, 1 - Square(kRadius / kHeight), 0.05);
  EXPECT_EQ(occlusion.At(20, 20)[0], 255);
}

}  // namespace
}  // namespace vix::bake

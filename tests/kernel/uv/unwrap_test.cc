#include "kernel/uv/unwrap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "tests/kernel/mesh/shapes.h"

namespace vix {
namespace {

using FlatTriangle = std::array<Vec2, 3>;

template <int N>
PolygonMesh AsPolygons(const FaceMesh<N>& mesh) {
  PolygonMesh polygons{.positions = mesh.positions, .regions = mesh.regions};
  for (const auto& face : mesh.faces) polygons.faces.Add(face);
  return polygons;
}

PolygonMesh QuadBall(int n) {
  PolygonMesh mesh = AsPolygons(shapes::Cube(n));
  for (Vec3& position : mesh.positions) position = Normalized(position);
  return mesh;
}

Layout Unwrapped(const PolygonMesh& mesh) {
  Progress progress;
  return Unwrap(mesh, {}, progress).value();
}

Layout FlattenedUncut(const PolygonMesh& mesh) {
  Progress progress;
  return Flatten(mesh, {.cut = std::vector<uint8_t>(mesh.faces.Corners().size())}, progress).value();
}

// Whether some side of `a` has all of `b` on its outside.
bool Shuns(const FlatTriangle& a, const FlatTriangle& b) {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int i) {
    return std::ranges::all_of(b, [&](Vec2 point) { return Cross(a[(i + 1) % 3] - a[i], point - a[i]) <= 0; });
  });
}

// Tries every pair of an island's triangles, after rounding them as an atlas of floats would.
testing::AssertionResult IsSound(const PolygonMesh& mesh, const Layout& layout) {
  struct Tally {
    std::vector<FlatTriangle> triangles;
    std::set<int> regions;
    double area = 0, flat_area = 0;
  };
  std::vector<Tally> islands(layout.island_count);
  const std::vector<std::array<int, 3>> triangles = Triangulate(mesh.faces, mesh.positions);
  const auto area_of = [&](const std::array<int, 3>& corners) {
    const auto at = [&](int i) { return mesh.positions[mesh.faces.Corners()[corners[i]]]; };
    return Length(AreaVector(at(0), at(1), at(2)));
  };
  double total = 0;
  for (const std::array<int, 3>& corners : triangles) total += area_of(corners);
  const double step = total > 0 ? 0x1p-24 * std::sqrt(total) : 1;
  for (int face = 0, next = 0; face < mesh.faces.Count(); ++face) {
    Tally& island = islands.at(layout.island_of_face.at(face));
    island.regions.insert(mesh.regions.empty() ? 0 : mesh.regions[face]);
    for (int n = 2; n < mesh.faces[face].size(); ++n, ++next) {
      FlatTriangle flat;
      for (int i = 0; i < 3; ++i) {
        const Vec2 point = layout.coordinates.at(triangles[next][i]);
        if (!std::isfinite(point.x + point.y)) return testing::AssertionFailure() << "face " << face << " is nowhere";
        flat[i] = {std::round(point.x / step), std::round(point.y / step)};
      }
      const double flat_area = Cross(flat[1] - flat[0], flat[2] - flat[0]) / 2, area = area_of(triangles[next]);
      if (flat_area < 0 || (flat_area == 0 && area > 1e-14 * total))
        return testing::AssertionFailure() << "face " << face << " is flipped";
      if (flat_area > 0) island.triangles.push_back(flat);
      island.area += area;
      island.flat_area += flat_area * step * step;
    }
  }
  for (const Tally& island : islands) {
    if (island.regions.size() != 1)
      return testing::AssertionFailure() << "an island has " << island.regions.size() << " regions";
    if (island.area > 1e-4 * total && std::abs(island.flat_area / island.area - 1) > 0.01)
      return testing::AssertionFailure() << "an island has the wrong area";
    for (int i = 0; i < island.triangles.size(); ++i) {
      for (int j = 0; j < i; ++j) {
        const FlatTriangle &a = island.triangles[i], &b = island.triangles[j];
        if (!Shuns(a, b) && !Shuns(b, a)) return testing::AssertionFailure() << "an island overlaps itself";
      }
    }
  }
  return testing::AssertionSuccess();
}

// Calls visit(from, to, flat length, whether it is a seam) for each half-edge that has one running the other way.
template <typename Visit>
void ForEachEdge(const PolygonMesh& mesh, const Layout& layout, const Visit& visit) {
  std::map<std::pair<int, int>, std::pair<Vec2, Vec2>> edges;
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    const int start = mesh.faces.Start(face), count = mesh.faces.Start(face + 1) - start;
    for (int i = 0; i < count; ++i) {
      const int j = (i + 1) % count;
      edges[{mesh.faces[face][i], mesh.faces[face][j]}] = {layout.coordinates[start + i],
                                                           layout.coordinates[start + j]};
    }
  }
  for (const auto& [ends, flat] : edges) {
    const auto other = edges.find({ends.second, ends.first});
    if (other == edges.end()) continue;
    visit(ends.first, ends.second, Length(flat.second - flat.first),
          other->second != std::pair(flat.second, flat.first));
  }
}

// The root mean square of the logarithm of how much edges grow.
double LengthError(const PolygonMesh& mesh, const Layout& layout) {
  double sum = 0, count = 0;
  ForEachEdge(mesh, layout, [&](int from, int to, double length, bool) {
    sum += Square(Log(length / Distance(mesh.positions[from], mesh.positions[to])));
    ++count;
  });
  return std::sqrt(sum / count);
}

// A strip that winds twice round the z axis while it hardly rises, so that it unrolls onto itself.
PolygonMesh Ramp() {
  PolygonMesh mesh = AsPolygons(shapes::Sheet(24));
  for (Vec3& p : mesh.positions)
    p = {(1 + 9 * p.x) * Cos(4 * kPi * p.y), (1 + 9 * p.x) * Sin(4 * kPi * p.y), 0.1 * p.y};
  return mesh;
}

PolygonMesh Spoiled(const PolygonMesh& clean, uint64_t seed) {
  Random random(seed);
  PolygonMesh mesh{.positions = clean.positions};
  const int vertices = static_cast<int>(mesh.positions.size()), rarity = 15 + random.Below(200);
  const double noise = random.Uniform(0, 0.15);
  for (Vec3& position : mesh.positions) position += noise * shapes::RandomPoint(random);
  for (int face = 0; face < clean.faces.Count(); ++face) {
    std::vector<int> polygon(clean.faces[face].begin(), clean.faces[face].end());
    Vec3 &a = mesh.positions[polygon[0]], &b = mesh.positions[polygon[1]], &c = mesh.positions[polygon[2]];
    const int harm = random.Below(rarity);
    if (harm == 0) continue;
    if (harm == 1) std::ranges::reverse(polygon);
    if (harm == 2) polygon[1] = polygon[0];
    if (harm == 3) polygon.push_back(polygon[1]);
    if (harm == 4) a = b;
    if (harm == 5) b = Lerp(a, c, 0.3);
    if (harm == 6) a = Lerp(b, a, 1e-7);
    if (harm == 7) mesh.faces.Add(polygon);
    if (harm == 8) mesh.faces.Add(std::array{polygon[1], polygon[0], random.Below(vertices)});
    mesh.faces.Add(polygon);
    mesh.regions.resize(mesh.faces.Count(), seed % 2 == 0 && a.x > 0.3);
  }
  return mesh;
}

TEST(UnwrapTest, TheCheckerSeesFlipsAndOverlaps) {
  const PolygonMesh ramp = Ramp();
  Layout above{.island_of_face = std::vector<int>(ramp.faces.Count()), .island_count = 1};
  for (const int vertex : ramp.faces.Corners())
    above.coordinates.push_back({ramp.positions[vertex].x, ramp.positions[vertex].y});
  EXPECT_STREQ(IsSound(ramp, above).message(), "an island overlaps itself");
  for (Vec2& point : above.coordinates) point.x = -point.x;
  EXPECT_STREQ(IsSound(ramp, above).message(), "face 0 is flipped");
}

TEST(UnwrapTest, ASheetStaysWholeAndKeepsItsLengths) {
  const PolygonMesh mesh = AsPolygons(shapes::Sheet(10));
  const Layout layout = Unwrapped(mesh);
  EXPECT_TRUE(IsSound(mesh, layout));
  EXPECT_EQ(layout.island_count, 1);
  EXPECT_LT(LengthError(mesh, layout), 1e-6);
}

TEST(UnwrapTest, ACubeIsCutOnlyAlongItsEdges) {
  const PolygonMesh mesh = AsPolygons(shapes::Cube(8));
  const Layout layout = Unwrapped(mesh);
  EXPECT_TRUE(IsSound(mesh, layout));
  EXPECT_LE(layout.island_count, 6);
  EXPECT_LT(LengthError(mesh, layout), 1e-3);
  ForEachEdge(mesh, layout, [&](int from, int to, double, bool seam) {
    const Vec3 middle = Lerp(mesh.positions[from], mesh.positions[to], 0.5);
    const auto on_side = [&](int axis) { return std::abs(middle[axis]) > 0.999; };
    EXPECT_TRUE(!seam || std::ranges::count_if(std::array{0, 1, 2}, on_side) == 2);
  });
}

TEST(UnwrapTest, CurvedShapesGetFewIslandsWithLittleStretchAndConvexQuads) {
  for (const PolygonMesh& mesh : {QuadBall(12), AsPolygons(shapes::Torus(16, 0.4))}) {
    const Layout layout = Unwrapped(mesh);
    EXPECT_TRUE(IsSound(mesh, layout));
    EXPECT_LE(layout.island_count, 12);
    EXPECT_LT(LengthError(mesh, layout), 0.12);
    for (int corner = 0; corner < layout.coordinates.size(); ++corner) {
      const auto at = [&](int ahead) { return layout.coordinates[corner / 4 * 4 + (corner + ahead) % 4]; };
      EXPECT_GT(Cross(at(1) - at(0), at(2) - at(1)), 0);
    }
  }
}

TEST(UnwrapTest, SeamsFollowEdgeLoops) {
  const PolygonMesh mesh = QuadBall(20);
  std::map<int, std::vector<Vec3>> seams_at;
  ForEachEdge(mesh, Unwrapped(mesh), [&](int from, int to, double, bool seam) {
    if (seam) seams_at[from].push_back(Normalized(mesh.positions[to] - mesh.positions[from]));
  });
  int turns = 0;
  for (const auto& [vertex, seams] : seams_at) turns += seams.size() == 2 && Dot(seams[0], seams[1]) > -0.7;
  EXPECT_LT(15 * turns, seams_at.size());
}

TEST(UnwrapTest, APitIsCutOffAtItsRimAndThePlateRoundItStaysWhole) {
  PolygonMesh mesh = AsPolygons(shapes::Sheet(30));
  for (Vec3& p : mesh.positions) {
    const Vec3 offset = p - Vec3{0.5, 0.5, 0};
    const double radius = std::max(std::abs(offset.x), std::abs(offset.y)), depth = std::max(0.0, 0.1 - radius);
    p = (radius > 0 ? std::max(radius, 0.1) / radius : 0) * offset;
    p.z = -3 * std::min(depth, 0.07);
  }
  const Layout layout = Unwrapped(mesh);
  EXPECT_TRUE(IsSound(mesh, layout));
  EXPECT_GT(layout.island_count, 1);
  ForEachEdge(mesh, layout, [&](int from, int, double, bool seam) {
    EXPECT_TRUE(!seam || std::max(std::abs(mesh.positions[from].x), std::abs(mesh.positions[from].y)) < 0.101);
  });
}

TEST(UnwrapTest, SeamsAreCheaperWhereTheyAreHidden) {
  const PolygonMesh mesh = AsPolygons(shapes::Both(shapes::Ball({}, 1), shapes::Ball({}, 0.5)));
  Progress progress;
  const std::vector<float> prices = Chart(mesh, {}, progress).value().price;
  const auto inner = prices.begin() + std::ssize(prices) / 2;
  EXPECT_LT(*std::max_element(inner, prices.end()), *std::min_element(prices.begin(), inner));
}

TEST(UnwrapTest, FlattenKeepsTheSeamsThatItIsGiven) {
  const PolygonMesh mesh = AsPolygons(shapes::Sheet(4));
  Progress progress;
  EXPECT_EQ(Flatten(mesh, {.cut = std::vector<uint8_t>(64, 1)}, progress).value().island_count, 16);
}

TEST(UnwrapTest, FlattenSplitsWhatWillNotLieFlat) {
  for (const PolygonMesh& mesh : {Ramp(), QuadBall(8), AsPolygons(shapes::Torus(12, 0.3))}) {
    const Layout layout = FlattenedUncut(mesh);
    EXPECT_TRUE(IsSound(mesh, layout));
    EXPECT_GT(layout.island_count, 1);
    EXPECT_LT(LengthError(mesh, layout), 0.25);
  }
}

TEST(UnwrapTest, AConcavePolygonKeepsItsShape) {
  PolygonMesh mesh{.positions = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}}};
  mesh.faces.Add(std::array{0, 1, 2, 3, 4, 5});
  const Layout layout = Unwrapped(mesh);
  EXPECT_TRUE(IsSound(mesh, layout));
  EXPECT_NEAR(Length(layout.coordinates[3] - layout.coordinates[0]), std::sqrt(2), 1e-9);
}

TEST(UnwrapTest, SpoiledMeshesAreSound) {
  const std::array clean = {QuadBall(6), AsPolygons(shapes::Torus(10, 0.4)), AsPolygons(shapes::Ball({}, 1, 6)),
                            AsPolygons(shapes::Triangles(shapes::Torus(8, 0.3))), AsPolygons(shapes::Sheet(12))};
  for (int seed = 0; seed < 60; ++seed) {
    const PolygonMesh mesh = Spoiled(clean[seed % clean.size()], seed);
    EXPECT_TRUE(IsSound(mesh, Unwrapped(mesh))) << "seed " << seed;
    EXPECT_TRUE(IsSound(mesh, FlattenedUncut(mesh))) << "seed " << seed;
  }
}

TEST(UnwrapTest, RandomFacesOverFewVerticesAreSound) {
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    PolygonMesh mesh{.positions = std::vector<Vec3>(3 + random.Below(12))};
    for (Vec3& position : mesh.positions) position = shapes::RandomPoint(random);
    for (int face = random.Below(80); face >= 0; --face) {
      std::vector<int> polygon(3 + random.Below(1 + seed % 4));
      for (int& vertex : polygon) vertex = random.Below(static_cast<int>(mesh.positions.size()));
      mesh.faces.Add(polygon);
    }
    EXPECT_TRUE(IsSound(mesh, Unwrapped(mesh))) << "seed " << seed;
  }
}

TEST(UnwrapTest, EachLoosePartIsAnIsland) {
  const PolygonMesh mesh = AsPolygons(shapes::RandomSoup(3000, 0.1, 1));
  const Layout layout = Unwrapped(mesh);
  EXPECT_TRUE(IsSound(mesh, layout));
  EXPECT_EQ(layout.island_count, 3000);
}

TEST(UnwrapTest, PlaceAndScaleDoNotMatter) {
  for (int seed = 0; seed < 4; ++seed) {
    const PolygonMesh mesh = AsPolygons(shapes::Scrambled(shapes::Ball({}, 1), seed));
    const Layout layout = Unwrapped(mesh);
    EXPECT_TRUE(IsSound(mesh, layout));
    EXPECT_LE(layout.island_count, 12);
    EXPECT_LT(LengthError(mesh, layout), 0.12);
  }
}

TEST(UnwrapTest, ThreadsDoNotMatter) {
  const PolygonMesh mesh = Spoiled(QuadBall(14), 1);
  Layout one, four;
  WithThreads(1, [&] { one = Unwrapped(mesh); });
  WithThreads(4, [&] { four = Unwrapped(mesh); });
  EXPECT_EQ(one.coordinates, four.coordinates);
  EXPECT_EQ(one.island_of_face, four.island_of_face);
}

TEST(UnwrapTest, MeshesWithNoAreaGetCoordinates) {
  EXPECT_EQ(Unwrapped({}).island_count, 0);
  for (const Vec3& axis : {Vec3{}, Vec3{1, 0, 0}}) {
    PolygonMesh mesh = QuadBall(3);
    for (Vec3& position : mesh.positions) position = position.x * axis;
    for (const Vec2 point : Unwrapped(mesh).coordinates) EXPECT_TRUE(std::isfinite(point.x + point.y));
  }
}

TEST(UnwrapTest, RefusesBadInputAndStopsWhenCancelled) {
  PolygonMesh mesh = QuadBall(2);
  Progress progress, cancelled;
  cancelled.Cancel();
  EXPECT_TRUE(absl::IsCancelled(Unwrap(mesh, {}, cancelled).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(Flatten(mesh, {}, progress).status()));
  mesh.positions[3].y = kInfinity;
  EXPECT_EQ(Unwrap(mesh, {}, progress).status().message(), "Vertex 3 is not a finite point.");
  mesh.positions.clear();
  EXPECT_TRUE(absl::IsInvalidArgument(Unwrap(mesh, {}, progress).status()));
}

}  // namespace
}  // namespace vix

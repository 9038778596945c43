#include "kernel/uv/islands.h"

#include <algorithm>
#include <tuple>

#include "kernel/base/buckets.h"
#include "kernel/base/disjoint_sets.h"

namespace vix {
namespace {

constexpr double kSameCoordinate = 1e-6;  // Text formats often hold six decimals.
constexpr double kNoArea = 1e-4;          // Of the mean triangle's. Floats can't place the corners of a smaller one.

struct Mapped {
  int island;
  double surface_area, flat_area;  // The second is signed.
  double squared_stretch;          // At the layout's own scale.
};

std::vector<Mapped> MapTriangles(const PolygonMesh& mesh, const Layout& layout) {
  std::vector<Mapped> mapped;
  int face = 0;
  for (const auto& [a, b, c] : Triangulate(mesh.faces, mesh.positions)) {
    while (mesh.faces.Start(face + 1) <= a) ++face;
    const auto at = [&](int corner) { return mesh.positions[mesh.faces.Corners()[corner]]; };
    const Vec3 e1 = at(b) - at(a), e2 = at(c) - at(a);
    const Vec2 d1 = layout.coordinates[b] - layout.coordinates[a], d2 = layout.coordinates[c] - layout.coordinates[a];
    const double twice = Cross(d1, d2);
    const double sum = SquaredLength(d2.y * e1 - d1.y * e2) + SquaredLength(d1.x * e2 - d2.x * e1);
    mapped.push_back({layout.island_of_face[face], Length(Cross(e1, e2)) / 2, twice / 2,
                      twice == 0 ? 0 : sum / (2 * twice * twice)});
  }
  return mapped;
}

}  // namespace

Layout FindIslands(const PolygonMesh& mesh, std::vector<Vec2> coordinates, std::span<const int> label_of_face) {
  const std::span<const int> corners = mesh.faces.Corners();
  std::vector<int> face_of(corners.size());
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    std::fill(face_of.begin() + mesh.faces.Start(face), face_of.begin() + mesh.faces.Start(face + 1), face);
  }

  DisjointSets sets(mesh.faces.Count());
  Buckets at_vertex = Buckets::Sort(mesh.positions.size(), corners.size(), [&](int i) { return corners[i]; });
  const auto key = [&](int corner) {
    const Vec2 steps = coordinates[corner] / kSameCoordinate;
    return std::tuple(label_of_face[face_of[corner]], std::round(steps.x), std::round(steps.y));
  };
  for (int vertex = 0; vertex < at_vertex.size(); ++vertex) {
    const std::span<int> fan = at_vertex[vertex];
    std::ranges::sort(fan, {}, key);
    for (size_t i = 1; i < fan.size(); ++i) {
      const int a = fan[i - 1], b = fan[i];
      if (label_of_face[face_of[a]] == label_of_face[face_of[b]] &&
          Length(coordinates[a] - coordinates[b]) <= 1.5 * kSameCoordinate) {
        sets.Join(face_of[a], face_of[b]);
      }
    }
  }

  Layout layout{.coordinates = std::move(coordinates)};
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    const int first = sets.Find(face);
    layout.island_of_face.push_back(first == face ? layout.island_count++ : layout.island_of_face[first]);
  }
  return layout;
}

std::vector<IslandQuality> MeasureIslands(const PolygonMesh& mesh, const Layout& layout) {
  std::vector<IslandQuality> islands(layout.island_count);
  for (int face = 0; face < mesh.faces.Count(); ++face) {
    IslandQuality& island = islands[layout.island_of_face[face]];
    if (island.faces++ == 0) island.first_face = face;
  }

  struct Sums {
    double signed_area = 0, surface = 0, flat = 0, stretch = 0;  // All but the first over the sound triangles.
  };
  std::vector<Sums> sums(islands.size());
  const std::vector<Mapped> triangles = MapTriangles(mesh, layout);
  double mean_area = 0;
  for (const Mapped& triangle : triangles) {
    sums[triangle.island].signed_area += triangle.flat_area;
    islands[triangle.island].surface_area += triangle.surface_area;
    islands[triangle.island].flat_area += std::abs(triangle.flat_area);
    mean_area += triangle.surface_area / static_cast<double>(triangles.size());
  }
  for (const Mapped& triangle : triangles) {
    if (triangle.surface_area <= kNoArea * mean_area) continue;
    Sums& sum = sums[triangle.island];
    if (triangle.flat_area * sum.signed_area <= 0) {
      ++islands[triangle.island].flipped;
      continue;
    }
    sum.surface += triangle.surface_area;
    sum.flat += std::abs(triangle.flat_area);
    sum.stretch += triangle.surface_area * triangle.squared_stretch;
  }
  for (size_t i = 0; i < islands.size(); ++i) {
    islands[i].mirrored = sums[i].signed_area < 0;
    if (sums[i].surface > 0) islands[i].stretch = std::sqrt(sums[i].stretch * sums[i].flat) / sums[i].surface;
  }
  return islands;
}

}  // namespace vix

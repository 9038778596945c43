#include "kernel/scene/polygons.h"

#include "kernel/scene/ear_clipping.h"

namespace vix {
namespace {

using Triangles = std::vector<std::array<int, 3>>;

// Takes the shorter diagonal unless it folds the quad. The choice does not depend on which corner comes first, so
// mirror images are cut alike unless their diagonals are equal.
void CutQuad(std::span<const int> quad, std::span<const Vec3> positions, int start, Triangles& triangles) {
  const auto at = [&](int corner) { return positions[quad[corner % 4]]; };
  const auto folds = [&](int i) {
    return Dot(AreaVector(at(i), at(i + 1), at(i + 2)), AreaVector(at(i), at(i + 2), at(i + 3))) <= 0;
  };
  int i = SquaredLength(at(1) - at(3)) < SquaredLength(at(0) - at(2)) ? 1 : 0;
  if (folds(i) && !folds(1 - i)) i = 1 - i;
  triangles.push_back({start + i, start + i + 1, start + i + 2});
  triangles.push_back({start + i, start + i + 2, start + (i + 3) % 4});
}

// The polygon seen from its front, so counter-clockwise.
std::vector<Vec2> Outline(std::span<const int> polygon, std::span<const Vec3> positions) {
  const Vec3& origin = positions[polygon[0]];
  Vec3 normal;
  for (int i = 2; i < polygon.size(); ++i)
    normal += AreaVector(origin, positions[polygon[i - 1]], positions[polygon[i]]);
  const Vec3 u = Perpendicular(normal), v = Cross(Normalized(normal), u);
  std::vector<Vec2> outline;
  outline.reserve(polygon.size());
  for (const int vertex : polygon) {
    outline.push_back({Dot(positions[vertex] - origin, u), Dot(positions[vertex] - origin, v)});
  }
  return outline;
}

}  // namespace

void Polygons::Add(std::span<const int> vertices) {
  const bool irregular = !AllTriangles() || vertices.size() != 3;
  if (irregular && ends_.empty()) {
    for (int end = 3; end <= corners_.size(); end += 3) ends_.push_back(end);
  }
  for (const int vertex : vertices) corners_.push_back(vertex);
  if (irregular) ends_.push_back(static_cast<int>(corners_.size()));
}

std::vector<std::array<int, 3>> Triangulate(const Polygons& faces, std::span<const Vec3> positions) {
  Triangles triangles;
  triangles.reserve(faces.TriangleCount());
  for (int face = 0; face < faces.Count(); ++face) {
    const std::span<const int> polygon = faces[face];
    const int start = faces.Start(face);
    if (polygon.size() == 3) {
      triangles.push_back({start, start + 1, start + 2});
    } else if (polygon.size() == 4) {
      CutQuad(polygon, positions, start, triangles);
    } else {
      ClipEars(Outline(polygon, positions), start, triangles);
    }
  }
  return triangles;
}

}  // namespace vix

// Distances between segments and triangles.
#pragma once

#include <array>
#include <span>

#include "kernel/spatial/triangle_tree.h"

namespace vix {

inline std::array<Vec3, 3> CornersOf(const TriangleMesh& mesh, int face) {
  return {mesh.Corner(face, 0), mesh.Corner(face, 1), mesh.Corner(face, 2)};
}

// Holds all that is within `margin` of the points' hull.
Box BoxAbout(std::span<const Vec3> points, double margin);

// The shortest way from the triangle to the segment.
Vec3 FromTriangle(const Segment& segment, const std::array<Vec3, 3>& triangle);

double DistanceBetween(const std::array<Vec3, 3>& one, const std::array<Vec3, 3>& other);

}  // namespace vix

#pragma once

#include <span>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix {

// For each point, the first of those that steps of at most `tolerance` link it with.
std::vector<int> FirstCoincident(std::span<const Vec3> points, double tolerance);

struct Welded {
  TriangleMesh mesh;  // Every position is one of the soup's, is finite, and is used. No face repeats a vertex.
  int merged_vertices = 0;
  int dropped_faces = 0;  // Those that collapsed, or had a corner that is not a finite point.
};

// Joins vertices that differ by no more than the rounding of a file's numbers.
Welded Weld(const TriangleMesh& soup);

}  // namespace vix

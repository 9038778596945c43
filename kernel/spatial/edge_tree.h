#pragma once

#include <span>
#include <utility>

#include "kernel/mesh/adjacency.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

// A tree whose face i is the i-th of `half_edges`, as a triangle with no area.
inline TriangleTree EdgeTree(const TriangleMesh& mesh, std::span<const int> half_edges) {
  TriangleMesh segments;
  for (const int h : half_edges) {
    const int first = static_cast<int>(segments.positions.size());
    segments.positions.push_back(mesh.positions[TailOf(mesh, h)]);
    segments.positions.push_back(mesh.positions[HeadOf(mesh, h)]);
    segments.faces.push_back({first, first + 1, first + 1});
  }
  return TriangleTree(std::move(segments));
}

}  // namespace vix

// The islands of a layout: finding them, and measuring them.
#pragma once

#include <span>
#include <vector>

#include "kernel/uv/layout.h"

namespace vix {

// Faces are one island if they share a vertex and its coordinate, and have the same label. Islands are numbered in the
// order of their first faces.
Layout FindIslands(const PolygonMesh& mesh, std::vector<Vec2> coordinates, std::span<const int> label_of_face);

struct IslandQuality {
  int first_face = 0, faces = 0;
  double surface_area = 0, flat_area = 0;
  // The L2 stretch of Sander et al. 2001 at the island's own scale, so 1 is none. Flipped triangles are left out of it.
  double stretch = 1;
  // Triangles that are turned against the rest of the island, or flattened to nothing.
  int flipped = 0;
  bool mirrored = false;  // The island as a whole.
};

// Polygons are cut as Triangulate does. A triangle with next to no area on the surface can't be flipped.
std::vector<IslandQuality> MeasureIslands(const PolygonMesh& mesh, const Layout& layout);

}  // namespace vix

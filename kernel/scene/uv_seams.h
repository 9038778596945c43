#pragma once

#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/scene/scene.h"

namespace vix {

struct UvSeams {
  bool has_coordinates = false;  // Whether any face that the scene shows has them.
  std::vector<Segment> edges;    // In world space, at rest, each once.
};

// Finds the edges where two faces of a mesh share positions and differ in their first texture coordinates. Whether the
// file splits its vertices there makes no difference, since files split them for normals and colours too.
UvSeams FindUvSeams(const Scene& scene);

}  // namespace vix

#pragma once

#include <vector>

#include "kernel/base/vec.h"

namespace vix {

class HalfEdgeMesh;

// A place where the grid could not be laid, and quads were made from triangles. They are sound, but less regular.
struct Fallback {
  Vec3 centre;
  double radius = 0;
  int triangles = 0;
};

// One for each group of touching triangles in a mesh of quads and triangles.
std::vector<Fallback> FindFallbacks(const HalfEdgeMesh& mesh);

}  // namespace vix

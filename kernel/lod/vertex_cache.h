#pragma once

#include "kernel/scene/scene.h"

namespace vix {

// Vertices transformed for each triangle, with a first-in first-out cache of 16. It is 3 at worst and about 0.5 at
// best.
struct CacheMisses {
  double before = 0, after = 0;
};

// Reorders the triangles of each primitive, which must have no other faces and no corner attributes. Vertices keep
// their numbers. An order is kept if it is nearly as good already, or if its material blends: there the order decides
// what is seen, and an artist may have chosen it.
CacheMisses OrderForVertexCache(Scene& scene);

}  // namespace vix

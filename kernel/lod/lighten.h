// Far fewer triangles at once, for a copy that is only looked at.
//
// The vertices in each cube of a grid merge into their mean (Rossignac and Borrel 1993). That is many times faster than
// collapsing edges, takes any soup, and leaves large triangles as they are, but it keeps no topology.
#pragma once

#include <cstdint>

#include "kernel/scene/scene.h"

namespace vix {

// Of all instances, with polygons cut into triangles.
int64_t CountShownTriangles(const Scene& scene);

enum class Lightening : uint8_t {
  kUntouched,
  kMerged,
  kThinned,  // No grid came near the limit, as with a great many copies of a cube, so triangles were left out evenly.
};

// Leaves the scene showing at most that many triangles, and does not touch one that does so already. Nodes, materials,
// skins, morph targets and clips stay, and so do the seams of every attribute. Meshes that are not shown are emptied.
Lightening Lighten(Scene& scene, int64_t most_triangles);

}  // namespace vix

// How finely each mesh's positions are stored.
#pragma once

#include <optional>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix::gltf {

// Of all its vertices, in its own space.
Box MeshBounds(const Mesh& mesh);

// glTF holds floats, which would round a small mesh far from the origin to a staircase. Such a mesh is stored about its
// centre, unless floats hold it exactly, or it is skinned or morphed. Mirror images round alike only about one point
// on their plane, so if `mirrored` all meshes get the centre of the whole.
std::vector<Vec3> StorageOrigins(const Scene& scene, bool mirrored);

// For compression, each mesh's positions are rounded to multiples of 2 to this power. Meshes that have a position in
// common get the same one, so no crack opens. Those with meshlets get none: their bounds and cones must stay true.
std::vector<std::optional<int>> PositionGrids(const Scene& scene);

}  // namespace vix::gltf

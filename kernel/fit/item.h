// A thing to be worn, as one mesh that can be measured, bent and moved.
#pragma once

#include <vector>

#include "kernel/scene/scene.h"

namespace vix::fit {

// All the faces that the scene shows, in world space, as triangles without skins or morph targets. Each primitive has a
// vertex set of its own, with only the vertices that it uses, and its material is still the scene's.
Mesh ItemOf(const Scene& scene);

// The item's vertex sets one after another, unwelded. A face's region is its primitive.
TriangleMesh SoupOf(const Mesh& item);

// With its normals and tangents. Faces keep their front under a mirror.
void MoveItem(Mesh& item, const Transform& by);

// The faces of SoupOf(item) that are marked.
Mesh PartOf(const Mesh& item, const std::vector<bool>& faces);

// Makes it a worn mesh, as kernel/rig/wear.h has them, that one node moves.
void BindTo(Mesh& item, int node);

}  // namespace vix::fit

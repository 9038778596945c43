// Rearranging a mesh's vertices, with all that they carry.
#pragma once

#include <span>

#include "kernel/scene/scene.h"

namespace vix {

// The rows of the attribute, in the order given. One may repeat.
Attribute SelectRows(const Attribute& attribute, std::span<const int> rows);

// The vertices in the order given, with their attributes, influences and morph targets. One may repeat.
VertexSet SelectVertices(const VertexSet& set, std::span<const int> vertices);

// Makes the mesh what a GPU draws: triangles only, and no corner attributes. A vertex is split where its corners
// differ. Faces and vertices stay in their order, and a mesh that is so already is not touched.
void UnfoldCorners(Mesh& mesh);

// Turns the faces over, with their corner attributes. Each keeps its first corner.
void ReverseFaces(Primitive& primitive);

}  // namespace vix

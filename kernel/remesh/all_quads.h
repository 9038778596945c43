#pragma once

#include "kernel/mesh/half_edge_mesh.h"

namespace vix {

// Turns a mesh of quads and triangles into one of quads, which cannot fail. Triangles that make a fair quad are
// joined. The rest are paired, with each other or with a border, by splitting the row of faces between them.
void MakeAllQuads(HalfEdgeMesh& mesh);

// Splits an edge of a quad mesh, and every edge in the row of quads that crosses it.
void SplitRow(HalfEdgeMesh& mesh, int h);

// Joins the triangles that make a fair quad, and divides each face into one quad for each of its corners.
void Subdivide(HalfEdgeMesh& mesh);

}  // namespace vix

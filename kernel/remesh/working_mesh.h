// The triangle mesh on which the field and the grid map are solved.
#pragma once

#include <span>

#include "kernel/mesh/half_edge_mesh.h"
#include "kernel/remesh/curves.h"

namespace vix {

// Splits, collapses and flips edges until they are about as long as a quad's, or shorter where the shape needs it.
// Topology and curves are kept, the corners of curves are pinned, and no edge across the surface joins two vertices on
// curves, so that the narrowest strip has room for a field. The result is compact.
HalfEdgeMesh BuildWorkingMesh(HalfEdgeMesh surface, std::span<const Curve> curves, double quad_size);

// A working mesh with edges of about `size`, that keeps the shape only loosely.
HalfEdgeMesh Coarsen(HalfEdgeMesh mesh, std::span<const Curve> curves, double size);

// Puts a vertex on an edge of a triangle mesh, and joins it to the opposite corners. Returns the vertex.
int SplitTriangleEdge(HalfEdgeMesh& mesh, int h, const Vec3& position);

// Whether merging From(h) into To(h) leaves each curve in its place, shortened at most, and apart from the others.
bool CollapseKeepsCurves(const HalfEdgeMesh& mesh, int h);

// Whether an edge between triangles may be flipped without crossing a curve or doubling an edge.
bool CanFlip(const HalfEdgeMesh& mesh, int h);

// 1 for an equilateral triangle that faces along the unit vector `normal`, 0 for a flat one, negative if folded.
double TriangleQuality(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& normal);

// Splits those of the edges that are at least half as long as the longest, at their middles. Each is given as its
// negated length and a half-edge.
void HalveLongest(HalfEdgeMesh& mesh, std::vector<std::pair<double, int>> edges);

}  // namespace vix

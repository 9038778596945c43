// A mesh as the simplifier sees it: points for its shape, and wedges for what its faces show at each point.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/scene/scene.h"

namespace vix::lod {

using Triangle = std::array<int, 3>;

// `width` numbers for each point or each wedge, which are linear over a triangle.
struct Field {
  int width = 0;
  std::vector<float> values;

  std::span<const float> operator[](size_t i) const {
    return {values.data() + i * width, values.data() + (i + 1) * width};
  }
  std::span<float> operator[](size_t i) { return {values.data() + i * width, values.data() + (i + 1) * width}; }
};

// A vertex of one primitive, standing for all that equal it.
struct Wedge {
  int point = kNone;
  int home = kNone;   // The point that it started at. It leaves only when the corner of an island or a material moves.
  int paint = kNone;  // The same for wedges of one home that differ only in their normals and tangents.
  int primitive = kNone;
  int vertex = kNone;  // In the primitive's vertex set.
};

enum class Hold : uint8_t {
  kFree,
  kIfOnBorder,  // Another mesh has a vertex here.
  kAlways,
};

struct Surface {
  std::vector<Vec3> points;
  std::vector<Hold> holds;  // For each point.
  std::vector<Wedge> wedges;
  std::vector<Triangle> triangles;  // Of wedges.
  Field motion;                     // For each point: how far joints and morph targets move it in trial poses.
  Field slide;                      // For each wedge: texture coordinates, scaled to lengths on the surface.
  Field tone;                       // For each wedge: its normal and colours, scaled by how much they matter.

  // The triangles' shape, over the points that they use.
  TriangleMesh Shape() const;
};

// For each vertex set, a flag for each vertex, or no flags.
using VertexFlags = std::vector<std::vector<bool>>;

// Joins the mesh's vertices by position, across all its vertex sets. Its faces are triangles with finite corners.
// `joined` marks the vertices that other meshes have too. Wedges come in order of their points.
Surface MakeSurface(const Mesh& mesh, const VertexFlags& joined);

// Some triangles of a surface, as a surface of their own.
struct Patch {
  Surface surface;
  std::vector<int> points, wedges;  // Their numbers in the whole.
};

Patch CutPatch(const Surface& whole, std::span<const Triangle> triangles);

// Numbers the triangles' corners from 0 in order of first use, and returns the number that each had.
std::vector<int> Renumber(std::span<Triangle> triangles);

// Puts `vertex` of `set`, a copy of a wedge's own, at another point: it takes the position, the influences and the
// morph targets' positions of the vertex there, so that the two never part.
void MoveVertex(const Mesh& mesh, const Surface& surface, int point, VertexSet& set, int vertex);

}  // namespace vix::lod

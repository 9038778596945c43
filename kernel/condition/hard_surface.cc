#include "kernel/condition/hard_surface.h"

#include <algorithm>
#include <cstdint>

#include "kernel/base/disjoint_sets.h"
#include "kernel/base/parallel.h"
#include "kernel/mesh/adjacency.h"

namespace vix {
namespace {

constexpr double kCoplanarCosine = 1 - 1e-8;  // A hundredth of a degree: rounding, and no more.
constexpr double kSharpCosine = 0.7;          // About 45 degrees.

constexpr double kLeastPlaneQuads = 1;  // The steps of a voxel staircase are planes too, but small ones.
constexpr double kLeastPlanarShare = 0.4;

// Curves that are long beside a quad, and seldom just stop. A staircase has those too, but its edges are everywhere.
constexpr double kLeastCurveQuads = 4;
constexpr double kMostLooseEnds = 0.02;
constexpr double kMostCurveQuadsPerQuad = 1;

}  // namespace

bool IsHardSurface(const TriangleMesh& mesh, const std::vector<int>& twins, double quad_size) {
  std::vector<Vec3> normals(mesh.faces.size());
  ParallelFor(normals.size(), [&](int face) { normals[face] = Normalized(mesh.AreaVector(face)); }, 16384);

  DisjointSets planes(mesh.faces.size());
  std::vector<bool> in_plane(mesh.faces.size());
  std::vector<int> sharp_edges_at(mesh.positions.size());
  double sharp_length = 0;
  for (int h = 0; h < twins.size(); ++h) {
    if (twins[h] < h) continue;
    const double cosine = Dot(normals[h / 3], normals[twins[h] / 3]);
    if (cosine > kCoplanarCosine) {
      planes.Join(h / 3, twins[h] / 3);
      in_plane[h / 3] = in_plane[twins[h] / 3] = true;
    } else if (cosine < kSharpCosine) {
      ++sharp_edges_at[TailOf(mesh, h)];
      ++sharp_edges_at[HeadOf(mesh, h)];
      sharp_length += Distance(mesh.positions[TailOf(mesh, h)], mesh.positions[HeadOf(mesh, h)]);
    }
  }

  std::vector<double> plane_areas(mesh.faces.size());
  for (int face = 0; face < mesh.faces.size(); ++face) {
    if (in_plane[face]) plane_areas[planes.Find(face)] += Length(mesh.AreaVector(face));
  }
  double planar_area = 0;
  for (const double area : plane_areas) planar_area += area >= kLeastPlaneQuads * Square(quad_size) ? area : 0;
  const double area = mesh.Area();
  if (planar_area >= kLeastPlanarShare * area) return true;

  const auto on_curves = std::ssize(sharp_edges_at) - std::ranges::count(sharp_edges_at, 0);
  const auto loose_ends = std::ranges::count(sharp_edges_at, 1);
  return sharp_length >= kLeastCurveQuads * quad_size && sharp_length <= kMostCurveQuadsPerQuad * area / quad_size &&
         static_cast<double>(loose_ends) <= kMostLooseEnds * static_cast<double>(on_curves);
}

}  // namespace vix

// A triangle mesh that keeps its grid map, and its place on the surface, through edits.
#pragma once

#include <vector>

#include "kernel/remesh/grid_map.h"

namespace vix {

using ChartTriangle = std::array<Vec2, 3>;

constexpr double ChartArea(const ChartTriangle& uv) { return Cross(uv[1] - uv[0], uv[2] - uv[0]) / 2; }

class ChartedMesh {
 public:
  struct Corner {
    Vec2 uv;
    Vec3 normal;  // Of the surface, on this side of any curve.
  };
  // A triangle as it is, or as an edit would leave it.
  struct Triangle {
    std::array<Vec3, 3> position;
    std::array<Corner, 3> corner;

    double ChartArea() const { return vix::ChartArea({corner[0].uv, corner[1].uv, corner[2].uv}); }
    Vec3 Facing() const { return Normalized(corner[0].normal + corner[1].normal + corner[2].normal); }
    double Quality() const;
  };
  using Triangles = absl::InlinedVector<Triangle, 10>;

  ChartedMesh(HalfEdgeMesh mesh, const GridMap& map);

  const HalfEdgeMesh& mesh() const { return mesh_; }
  Vec2 Uv(int h) const { return corners_[h].uv; }
  Vec2 ChartVector(int h) const;      // Either half of an edge may be the one on the border.
  Vec2 Across(int h, Vec2 uv) const;  // A point of Face(h)'s chart, in the chart across the edge.
  ChartTriangle ChartAt(int h) const { return {Uv(h), Uv(mesh_.Next(h)), Uv(mesh_.Previous(h))}; }
  Triangle TriangleAt(int h) const;

  void SplitEdge(int h, Vec2 uv);
  void SplitFace(int h, Vec2 uv);

  Triangles AroundVertex(int v) const;
  // From(h) must be no singularity, unless it has To(h)'s place in the chart.
  Triangles AfterCollapse(int h) const;
  // How far the vertex, and those removed about it before, would lie from `triangles`.
  double CollapseError(int v, const Triangles& triangles) const;
  void Collapse(int h);

  std::array<Triangle, 2> AfterFlip(int h) const;
  void Flip(int h);

  // Gives up the mesh, with each face's facing set.
  HalfEdgeMesh Release() &&;

 private:
  using Points = absl::InlinedVector<Vec3, 16>;

  void Grow();
  void AdoptNeighbourChart(int h);
  template <typename Visit>
  void ForEachMergedCorner(int h, Visit visit) const;
  void Reattach(const IndexList& faces, Points points);

  HalfEdgeMesh mesh_;
  std::vector<Corner> corners_;
  std::vector<int> turn_;
  std::vector<absl::InlinedVector<Vec3, 2>> removed_;  // For each face, removed vertices that are nearest to it.
};

}  // namespace vix

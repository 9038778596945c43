// The lines on a surface that edges must follow: borders, borders between regions, seams and creases.
#pragma once

#include <span>
#include <vector>

#include "kernel/mesh/half_edge_mesh.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

class Curve {
 public:
  struct Point {
    Vec3 position;
    Vec3 tangent;
  };

  Curve(std::vector<Vec3> points, bool crease);

  const std::vector<Vec3>& points() const { return points_; }
  // A crease may be given up where quads cannot follow it. Any other curve bounds something, and may not.
  bool crease() const { return crease_; }
  Point Closest(const Vec3& point) const;

 private:
  std::vector<Vec3> points_;
  std::vector<Box> runs_;  // Bounds of runs of segments, for skipping them.
  bool crease_;
};

// Marks the edges of a triangle mesh that lie along `seams`, so that TraceCurves keeps them. `tree` is of the same
// mesh. A seam farther than `reach` from it is ignored.
void MarkSeams(HalfEdgeMesh& mesh, const TriangleTree& tree, std::span<const Segment> seams, double reach);

struct CurveOptions {
  double quad_size = 1;
  double feature_angle = 35;  // Degrees.
  // Creases that span less than this many quads are left out.
  double least_span = 0;
};

// Marks the edges of a triangle mesh with the curves that it returns. Edges that are marked already stay on a curve.
// A curve runs between two vertices where other than two marked edges meet, or is a loop. Faces flagged in `rebuilt`,
// which may be empty, have no creases, and their regions no exact borders.
std::vector<Curve> TraceCurves(HalfEdgeMesh& mesh, const std::vector<bool>& rebuilt, const CurveOptions& options);

}  // namespace vix

// How near a result stays to its source.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/mesh/weld.h"
#include "kernel/spatial/triangle_tree.h"

namespace vix {

// What is known of a source before any result: built once, and measured against many times.
class SourceSurface {
 public:
  explicit SourceSurface(const TriangleMesh& soup) : SourceSurface(Weld(soup)) {}
  explicit SourceSurface(Welded welded);

  double diagonal() const { return diagonal_; }

  // Over the welded soup, whose faces are not numbered as the soup's are.
  const TriangleTree& tree() const { return tree_; }

  // Points spread evenly over what can be seen from outside, specks aside.
  const std::vector<Vec3>& visible_points() const { return visible_points_; }

  // Whether a face at `centre` faces away from all of the source near it. Where the source is itself inside out, or
  // at odds with its neighbours, either way is right.
  bool IsBackward(const Vec3& centre, const Vec3& normal) const;

  // Whether an open edge at `point` lies on a border of the source.
  bool IsNearBorder(const Vec3& point) const;

 private:
  TriangleTree tree_;
  TriangleTree borders_{TriangleMesh{}};
  double diagonal_ = 0;
  std::vector<Vec3> visible_points_;
  std::vector<bool> side_in_doubt_;  // For each face.
};

// Distances are shares of the source's diagonal, and are taken both ways: from the result to the source ("stray"),
// and from the source's visible points to the result ("lost").
struct SurfaceDistance {
  double mean = 0;  // The mean of the two ways.
  double p99 = 0;   // The larger of the two ways, as is `max`.
  double max = 0;
  double stray_p99 = 0;
  double lost_p99 = 0;
  int backward = 0;        // Faces that face away from all of the source near them: folds, or a piece inside out.
  int new_open_edges = 0;  // Open edges far from any border of the source.
};

// A result with no area is infinitely far. Faces past the first `judged` count as neither backward nor open.
template <int N>
SurfaceDistance MeasureDistance(const SourceSurface& source, const FaceMesh<N>& result, size_t judged = SIZE_MAX);

}  // namespace vix

// A character's faces joined through their seams, with the pieces and distances that follow from that.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/base/buckets.h"
#include "kernel/mesh/mesh.h"

namespace vix::rig::grow {

// A point is a place where vertices coincide, and has the number of the first of them.
class Fabric {
 public:
  explicit Fabric(const TriangleMesh& mesh);

  int PointCount() const { return static_cast<int>(points_.size()); }
  int PointOf(int vertex) const { return points_[vertex]; }
  const Vec3& At(int point) const { return mesh_.positions[point]; }
  std::array<int, 3> PointsOf(int face) const {
    const std::array<int, 3>& corners = mesh_.faces[face];
    return {points_[corners[0]], points_[corners[1]], points_[corners[2]]};
  }

  // Whether each point is a corner of one of the faces.
  std::vector<bool> Touched(std::span<const int> faces) const;

  // Those of `faces` that have a corner among `points`, in groups that are joined through such corners.
  std::vector<std::vector<int>> Pieces(std::span<const int> faces, const std::vector<bool>& points) const;

  // Each once, in rising order.
  std::vector<int> PointsIn(std::span<const int> faces) const;

 private:
  const TriangleMesh& mesh_;
  std::vector<int> points_;
};

// The edges of some faces, and any other links between points.
class Paths {
 public:
  Paths(const Fabric& fabric, std::span<const int> faces, std::span<const std::array<int, 2>> links = {});

  // Lowers values until none exceeds a neighbour's by more than `slope` times the way between them (Dijkstra).
  // From zeros among infinities, a slope of 1 gives distances over the surface.
  void Spread(std::vector<double>& values, double slope) const;

  // Marks all that the marked points reach without going against `direction`.
  void Climb(std::vector<bool>& marked, const Vec3& direction, double most_height) const;

 private:
  const Fabric& fabric_;
  Buckets neighbours_;
};

}  // namespace vix::rig::grow

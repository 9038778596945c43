#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

// Faces of three or more corners each, in one array. Triangles alone cost no more than their indices.
class Polygons {
 public:
  Polygons() = default;
  // Triangles, of three vertices each.
  explicit Polygons(std::vector<int> corners) : corners_(std::move(corners)) {}

  int Count() const { return static_cast<int>(AllTriangles() ? corners_.size() / 3 : ends_.size()); }
  int TriangleCount() const { return static_cast<int>(corners_.size()) - 2 * Count(); }
  bool AllTriangles() const { return ends_.empty(); }

  // The number of the face's first corner. Start(Count()) is the number of corners.
  int Start(int face) const { return AllTriangles() || face == 0 ? 3 * face : ends_[face - 1]; }
  std::span<const int> operator[](int face) const {
    return Corners().subspan(Start(face), Start(face + 1) - Start(face));
  }

  // The vertex at each corner.
  std::span<const int> Corners() const { return corners_; }
  std::span<int> Corners() { return corners_; }

  void Reserve(size_t corners) { corners_.reserve(corners); }
  void Add(std::span<const int> vertices);

 private:
  std::vector<int> corners_;
  std::vector<int> ends_;  // One past each face's last corner; empty while all are triangles.
};

// Cuts each face of n corners into n - 2 triangles, which cover it exactly if it is flat and simple, convex or not.
// They are given as corner numbers, so that values held for each corner can follow.
std::vector<std::array<int, 3>> Triangulate(const Polygons& faces, std::span<const Vec3> positions);

}  // namespace vix

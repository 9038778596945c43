// The plain meshes that pass between stages.
#pragma once

#include <array>
#include <vector>

#include "kernel/base/vec.h"

namespace vix {

inline constexpr int kNone = -1;  // An index that names nothing.

using Segment = std::array<Vec3, 2>;

// Faces of N corners, counter-clockwise from outside, with no promise about how they connect.
template <int N>
struct FaceMesh {
  std::vector<Vec3> positions;
  std::vector<std::array<int, N>> faces;
  // A label for each face, such as its mesh and material; empty when all are 0.
  std::vector<int> regions;

  int Region(int face) const { return regions.empty() ? 0 : regions[face]; }
  const Vec3& Corner(int face, int corner) const { return positions[faces[face][corner]]; }
  Vec3 AreaVector(int face) const {
    return 0.5 * Cross(Corner(face, 2) - Corner(face, 0), Corner(face, 3 % N) - Corner(face, 1));
  }
  double Area() const {
    double area = 0;
    for (int face = 0; face < faces.size(); ++face) area += Length(AreaVector(face));
    return area;
  }
  // Of the vertices that faces use.
  Box Bounds() const {
    Box box;
    for (const auto& face : faces) {
      for (const int vertex : face) box.Add(positions[vertex]);
    }
    return box;
  }
};

using TriangleMesh = FaceMesh<3>;
using QuadMesh = FaceMesh<4>;

}  // namespace vix

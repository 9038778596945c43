// Surfaces from sampled functions, by marching cubes (Lorensen and Cline 1987).
#pragma once

#include <array>
#include <vector>

#include "absl/functional/function_ref.h"
#include "kernel/mesh/mesh.h"

namespace vix {

// Evenly spaced points, numbered with x running fastest.
struct Lattice {
  Vec3 origin;
  double spacing = 1;
  std::array<int, 3> size{};

  // Covers `box`, with `margin` more points on every side.
  static Lattice Around(const Box& box, double spacing, int margin);

  int Count() const { return size[0] * size[1] * size[2]; }
  int Index(int x, int y, int z) const { return x + size[0] * (y + size[1] * z); }
  std::array<int, 3> Strides() const { return {1, size[0], size[0] * size[1]}; }
  std::array<int, 3> Coordinates(int index) const {
    return {index % size[0], index / size[0] % size[1], index / (size[0] * size[1])};
  }
  Vec3 Position(int x, int y, int z) const { return origin + spacing * Vec3{1.0 * x, 1.0 * y, 1.0 * z}; }
  Vec3 Position(int index) const {
    const auto [x, y, z] = Coordinates(index);
    return Position(x, y, z);
  }
};

// The surface between the negative values, which are inside, and the rest. It is always an oriented manifold that
// faces outward, and is closed unless a point on the lattice's boundary is inside. Inner points connect along the
// axes only, and outer ones across the diagonals of squares too.
TriangleMesh ExtractIsosurface(const Lattice& lattice, const std::vector<float>& values);

// The same for a function, which is called on many threads at once. The result is always closed: the solid is cut
// off just beyond `box`.
TriangleMesh ExtractIsosurface(const Box& box, double spacing, absl::FunctionRef<double(const Vec3&)> function);

}  // namespace vix

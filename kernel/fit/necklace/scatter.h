// An item as points, so that its shape can be measured whatever its triangles are like.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernel/mesh/mesh.h"

namespace vix::fit::necklace {

struct Scatter {
  std::vector<Vec3> points;  // Each stands for the same area.
  std::vector<int> faces;    // For each point.
};

// The mesh must have some area. If it is moved, turned or scaled, the points go with it.
Scatter ScatterOver(const TriangleMesh& mesh, int count);

struct Spread {
  Vec3 centre;
  std::array<Vec3, 3> axes;            // The principal ones, the longest first.
  std::array<double, 3> deviations{};  // Along each.
};

Spread SpreadOf(std::span<const Vec3> points);

// Of a mesh's surface, exactly.
Spread SpreadOf(const TriangleMesh& mesh);

std::vector<Vec3> Within(std::span<const Vec3> points, const Vec3& centre, double radius);

}  // namespace vix::fit::necklace

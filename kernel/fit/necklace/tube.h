#pragma once

#include <span>

#include "kernel/scene/scene.h"

namespace vix::fit::necklace {

inline constexpr int kTubeSides = 8;

// A closed tube about a loop, with normals, tangents and texture coordinates: v goes once round it, and u along it at
// the same scale, a whole number of times. It has a ring of kTubeSides + 1 vertices for each point, and the first ring
// again. Each ring starts on the side opposite to `outward`, where the seam is hidden.
Mesh TubeAbout(std::span<const Vec3> points, std::span<const Vec3> outward, double radius);

}  // namespace vix::fit::necklace

// Spheres and cones for culling. Their numbers are floats already, and hold with a margin, so a file loses nothing.
#pragma once

#include <cstdint>
#include <span>

#include "kernel/scene/meshlets.h"

namespace vix::lod {

// The least float that is no smaller.
double RoundUp(double value);

Sphere Enclose(std::span<const Sphere> spheres);

// Sets the meshlet's sphere, and its cone if it has one. Faces that are seen from both sides have none.
void FitBounds(std::span<const Vec3> vertices, std::span<const uint8_t> triangles, bool double_sided, Meshlet& meshlet);

}  // namespace vix::lod

#pragma once

#include <cstdint>

#include "kernel/base/vec.h"

namespace vix {

// Smooth value noise from -1 to 1, with bumps about one unit apart.
double Noise(const Vec3& point, uint64_t seed);

}  // namespace vix

#pragma once

#include <string>

#include "kernel/scene/scene.h"

namespace vix {

// One object for each instance, in world space, with its polygons whole. Each coordinate is the shortest decimal that
// reads back as the same double, so mirror images differ by a minus sign and nothing else.
std::string WriteObj(const Scene& scene);

}  // namespace vix

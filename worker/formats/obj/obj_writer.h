#pragma once

#include <string>

#include "kernel/remesh/drawing.h"
#include "kernel/scene/scene.h"

namespace vix {

// One object for each instance, in world space, with its polygons whole. Each coordinate is the shortest decimal that
// reads back as the same double, so mirror images differ by a minus sign and nothing else.
std::string WriteObj(const Scene& scene);

// One object of polygons and lines, with a colour after each position as Blender and MeshLab read it.
std::string WriteObj(const Drawing& drawing);

}  // namespace vix

#pragma once

#include <string>

#include "kernel/remesh/drawing.h"
#include "kernel/scene/scene.h"
#include "worker/formats/write_model.h"

namespace vix {

// One object for each instance, in world space and at rest, with its polygons whole. Materials go into a library beside
// it, and one note lists what OBJ can't hold. A coordinate is the shortest decimal that reads back as the same double,
// or the same float if its mesh had only floats, so mirror images differ by a minus sign and nothing else.
WrittenModel WriteObj(const Scene& scene, const WriteOptions& options);

// The same with no library, so the materials are only names.
std::string WriteObj(const Scene& scene);

// One object of polygons and lines, with a colour after each position as Blender and MeshLab read it.
std::string WriteObj(const Drawing& drawing);

}  // namespace vix

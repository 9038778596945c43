#pragma once

#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

// Each kind of thing that this scene holds and an OBJ file with its library can't, in a few words.
std::vector<std::string> ObjLosses(const Scene& scene);

}  // namespace vix

#pragma once

#include <vector>

#include "kernel/rig/surface_classes.h"
#include "kernel/scene/scene.h"

namespace vix {

// One for each material, from its extensions and from VRM 0.x's material properties. A map is decoded only when a
// colour is first asked for, so the scene must outlive the looks, and only one thread may ask.
std::vector<rig::MaterialLook> LooksOf(const Scene& scene);

}  // namespace vix

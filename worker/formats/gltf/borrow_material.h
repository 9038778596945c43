#pragma once

#include "kernel/scene/scene.h"

namespace vix {

// Appends one of another scene's materials, with the textures, samplers and images that it uses, and returns its index.
// An image that the scene already has is shared.
int BorrowMaterial(const Scene& from, int material, Scene& scene);

}  // namespace vix

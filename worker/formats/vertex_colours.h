#pragma once

#include <optional>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

// The scene's linear colours from sRGB ones, as OBJ and PLY hold them: `width` is 3, or 4 with alpha, which is
// dropped if all are opaque. `full_scale` is the value of white. Where the format leaves that open, it is 1 or 255,
// whichever the values fit.
Attribute ColoursFromSrgb(std::vector<float> values, int width, std::optional<double> full_scale = std::nullopt);

}  // namespace vix

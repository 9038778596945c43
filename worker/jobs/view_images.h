#pragma once

#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

// Halves each image until no side is longer than `resolution`. One that can't be decoded, such as KTX2, is emptied,
// so that the writer puts a plain pixel in its place.
void LightenImages(Scene& scene, int resolution, std::vector<std::string>& warnings);

}  // namespace vix

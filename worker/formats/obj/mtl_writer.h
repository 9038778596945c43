#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/scene/scene.h"
#include "worker/formats/write_model.h"

namespace vix {

// "STEM.mtl", and after it each image that it names, with its bytes untouched. `names` are those of the materials.
std::vector<WrittenFile> WriteMtl(const Scene& scene, std::span<const std::string> names, const std::string& stem);

}  // namespace vix

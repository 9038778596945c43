// The material libraries (.mtl) that an OBJ file names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

// The libraries of every "mtllib" statement, and the images that those given so far name for the materials in use.
std::vector<std::string> ScanObj(const ModelFiles& files);

// Fills in the model's materials, which have only names, and adds their textures. `statements` holds what follows each
// "mtllib". Whatever is missing is a warning.
void ApplyLibraries(std::span<const std::string_view> statements, const ModelFiles& files, LoadedModel& model);

}  // namespace vix

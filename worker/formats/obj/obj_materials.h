// The material libraries (.mtl) that an OBJ file names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/scene/scene.h"
#include "worker/formats/model_files.h"

namespace vix {

// What Blender, and WriteObj after it, put after "usemtl" for faces with no material.
inline constexpr std::string_view kNoObjMaterial = "(null)";

// The libraries of every "mtllib" statement.
std::vector<std::string> ScanObj(std::string_view text);

// Gives each material the colour that the libraries give its name. `statements` holds what follows each "mtllib".
// Returns a warning for each library that is missing.
std::vector<std::string> ApplyLibraries(std::span<const std::string_view> statements, const ModelFiles& files,
                                        std::span<Material> materials);

}  // namespace vix

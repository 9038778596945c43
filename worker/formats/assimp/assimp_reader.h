#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

// FBX, Collada, 3MF and the long tail. Those that state a unit arrive in metres, Y up.
absl::StatusOr<LoadedModel> ReadWithAssimp(ModelFiles files);

// The textures that the model names, and every other file that its reader asks for. For FBX, Collada and archives this
// reads no geometry.
std::vector<std::string> ScanWithAssimp(ModelFiles files);

}  // namespace vix

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

// One mesh, with a material for each texture that the header names. The faces' colours are COLOR_0, or COLOR_1 if the
// vertices have colours too.
absl::StatusOr<LoadedModel> ReadPly(const ModelFiles& files);

// The textures that the header names.
std::vector<std::string> ScanPly(std::string_view bytes);

}  // namespace vix

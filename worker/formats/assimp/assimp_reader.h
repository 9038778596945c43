#pragma once

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

// FBX, Collada and the long tail. FBX and Collada arrive in metres, Y up.
absl::StatusOr<LoadedModel> ReadWithAssimp(const ModelFiles& files);

}  // namespace vix

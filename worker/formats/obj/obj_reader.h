#pragma once

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

// Each object ("o") is a mesh. In a file without objects each group ("g") is one, unless groups share vertices. Groups
// that are not meshes are selections on one surface: they part its primitives, whose extras name them.
absl::StatusOr<LoadedModel> ReadObj(const ModelFiles& files);

}  // namespace vix

#pragma once

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

// Reads a model of any format, told by its content. Its indices are in range, its numbers are finite and its text is
// UTF-8. It may have no faces, if it has lines, a skeleton or a clip: a point cloud or an empty model is refused.
//
// A failure's message gives the file's name, the place and the cause. Its code is kUnimplemented for a sound file that
// needs what Vix lacks, kNotFound for a missing buffer, kResourceExhausted past a limit, and else kInvalidArgument.
absl::StatusOr<LoadedModel> ReadModel(const ModelFiles& files);

}  // namespace vix

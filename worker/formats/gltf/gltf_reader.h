// glTF 2.0 as JSON or GLB, and so VRM.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/model_files.h"

namespace vix {

absl::StatusOr<LoadedModel> ReadGltf(const ModelFiles& files);

// The files that hold its buffers and its images.
std::vector<std::string> ScanGltf(std::string_view bytes);

}  // namespace vix

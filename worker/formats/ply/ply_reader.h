#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"

namespace vix {

// Reads text or binary PLY as one mesh. A vertex property of no known meaning becomes the attribute "_name".
absl::StatusOr<LoadedModel> ReadPly(std::string_view bytes);

}  // namespace vix

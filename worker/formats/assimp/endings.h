#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace vix {

// Refuses an OFF, IFC, DXF or SMD text that is cut short. assimp would return what it had found, or blame something
// else.
absl::Status CheckEnding(std::string_view text);

}  // namespace vix

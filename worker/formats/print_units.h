#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "kernel/scene/reframe.h"

namespace vix {

// To metres with Y up, from the formats for 3D printing. Those have Z up, and millimetres if they name no unit.
absl::StatusOr<Similarity> FromPrintUnits(std::string_view unit);

}  // namespace vix

// Vix's own format for curves. docs/retopology.md defines it.
#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/mesh/polyline.h"

namespace vix {

struct Spline {
  Polyline points;  // Two or more, each apart from the one before it.
  bool smooth = false;
};

// One or more.
absl::StatusOr<std::vector<Spline>> ReadVxspline(std::string_view text);

}  // namespace vix

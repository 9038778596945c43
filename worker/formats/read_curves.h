#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/mesh/polyline.h"

namespace vix {

// The curves of a .vxspline file, or the lines of an OBJ, whichever the bytes are: at least one, and each of some
// length. `name` is for errors only.
absl::StatusOr<std::vector<Polyline>> ReadCurves(const std::string& name, std::string_view bytes);

}  // namespace vix

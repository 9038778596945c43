// Telling a pendant from the cord or chain that it came on, by shape alone.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "kernel/mesh/mesh.h"

namespace vix::fit::necklace {

// Marks the pendant's faces: all of them, if there is no cord. A cord is long and thin, and the pendant is where the
// surface gathers most. Fails for a cord with nothing on it. The soup must have some area.
absl::StatusOr<std::vector<bool>> FindPendantFaces(const TriangleMesh& soup);

}  // namespace vix::fit::necklace

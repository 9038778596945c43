// From what a user painted on a model's vertices to how many quads each place gets.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"

namespace vix {

// How a mask was understood.
struct MaskReading {
  std::string attribute;        // As the scene names it.
  double black = 0, white = 1;  // The values that were taken for these.
};

struct DensityMask {
  MaskReading reading;
  // For each position of the flattened scene, from 1 at black to the ratio at white. Empty if all would be equal.
  std::vector<double> density;
  std::vector<std::string> warnings;
};

// `name` is a vertex attribute, or "colour", and may end in a channel: ".r", ".g", ".b" and ".a", or ".x" to ".w".
// `ratio` is positive. Fails with kInvalidArgument, naming what the scene has.
absl::StatusOr<DensityMask> ReadDensityMask(const Scene& scene, const std::string& name, double ratio);

}  // namespace vix

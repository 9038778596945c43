#pragma once

#include "kernel/uv/pack.h"

namespace vix {

// As Pack, but the islands' boxes stand in plain rows, at the largest scale that one tile holds. Takes no density.
absl::StatusOr<Packing> PackInRows(std::span<const Island> islands, const PackOptions& options);

}  // namespace vix

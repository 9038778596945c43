// Looks for the largest scale at which the figures fit one tile.
#pragma once

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/uv/pack/arrangement.h"

namespace vix::packer {

// No larger scale is likely to fit: the figures would need the whole tile, or one of them more than its diagonal.
double ScaleCeiling(const Puzzle& puzzle);

// The best arrangement that a bounded number of steps finds, or `start` if none is better.
absl::StatusOr<Arrangement> Enlarge(const Puzzle& puzzle, Arrangement start, bool thorough, Progress& progress);

}  // namespace vix::packer

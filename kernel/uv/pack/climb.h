#pragma once

#include <cstdint>

#include "kernel/uv/pack/arrangement.h"
#include "kernel/uv/pack/nester.h"

namespace vix::packer {

// Hill climbing over recipes: keeps a changed one when it leaves out no more than the last, and shrinks the square
// whenever everything fits. Gives `start` if nothing larger is found.
Arrangement Climb(const Puzzle& puzzle, const Grain& grain, Arrangement start, Recipe recipe, uint64_t seed,
                  int64_t most_steps);

}  // namespace vix::packer

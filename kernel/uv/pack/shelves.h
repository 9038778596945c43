// Packing by boxes: crude, but it fails only when the margins leave no room, and is exact for like rectangles.
#pragma once

#include <optional>

#include "kernel/uv/pack/arrangement.h"

namespace vix::packer {

// Puts the figures' boxes in rows, the tallest first.
std::optional<Arrangement> Shelve(const Puzzle& puzzle, double scale);

// The same at the largest scale up to `most` that bisection finds.
std::optional<Arrangement> ShelveLargest(const Puzzle& puzzle, double most);

}  // namespace vix::packer

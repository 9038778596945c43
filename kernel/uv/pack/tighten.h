// Slides, turns and grows arranged figures, free of rows and of a list of turns, until they jam.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "kernel/uv/pack/arrangement.h"

namespace vix::packer {

struct Tightening {
  double first_skin = 0;  // A thick skin lets figures travel far, and a thin one lets them come close.
  double last_skin = 0;
  int iterations = 0;         // At each skin.
  double enough = kInfinity;  // A scale at which to stop.
  int64_t most_steps = 0;
};

// A sound arrangement no smaller than `start`, whose rims must not cross. Only figures that it has poses for are there.
// Adds the work done to `steps`.
Arrangement Tighten(const Puzzle& puzzle, std::span<const Rim> rims, const Arrangement& start, const Tightening& plan,
                    int64_t& steps);

// Pushes apart figures that are only `present_gap` apart, at the same scale.
std::optional<Arrangement> Loosen(const Puzzle& puzzle, const Arrangement& start, double present_gap);

}  // namespace vix::packer

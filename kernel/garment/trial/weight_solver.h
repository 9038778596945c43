// The least change of some vertices' weights that meets linear bounds on them: a quadratic programme, solved by
// ascent on one bound's multiplier at a time (Hildreth 1957).
#pragma once

#include <array>
#include <span>

#include "absl/container/inlined_vector.h"
#include "kernel/rig/wear.h"

namespace vix::garment::trial {

using PerBone = std::array<double, rig::kWornWeights>;

// One vertex. Its weights stay at zero or more, with a sum of 1.
struct FreeWeights {
  PerBone weights{};
  double give = 0;  // A change costs its square over this.
};

// The changes of weights, times their slopes, must add up to `need` or more.
struct WeightBound {
  struct Term {
    int vertex = 0;
    PerBone slopes{};  // They add up to nothing. That of a weight which is not in use is zero.
  };
  absl::InlinedVector<Term, 3> terms;
  double need = 0;
};

// No bound pulls harder than `strongest`, so those that can't all be met are weighed against each other.
void MeetBounds(std::span<const WeightBound> bounds, double strongest, std::span<FreeWeights> vertices);

// The nearest weights of zero or more to some that add up to 1 (Michelot 1986).
PerBone NonNegative(PerBone weights);

}  // namespace vix::garment::trial

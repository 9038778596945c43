// Fills in the vertices that have no trusted match from those that have, as Abdrashitov et al. 2023 do for skin
// weights. What is filled in here is the blend of source vertices itself, so weights and shapes come from the same
// places.
#pragma once

#include <span>
#include <vector>

#include "kernel/transfer/blend.h"
#include "kernel/transfer/matching.h"

namespace vix::transfer {

struct Stencils {
  std::vector<Blend> blends;  // For each remeshed vertex, of the donor's.
  int matched = 0, inpainted = 0;
};

// A piece of surface with no trusted match at all keeps the matches that it has.
Stencils Inpaint(const Donor& donor, const Recipient& recipient, std::span<const Match> matches);

}  // namespace vix::transfer

#pragma once

#include <vector>

namespace vix::transfer {

struct Share {
  int of = 0;  // A vertex or a bone.
  double weight = 0;
};

// A weighted mean of a few things.
using Blend = std::vector<Share>;

// Adds up the shares of each thing, keeps the `most` heaviest, the heaviest first, and scales them to a sum of 1.
void Condense(Blend& blend, int most);

}  // namespace vix::transfer

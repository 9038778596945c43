#include "kernel/transfer/blend.h"

#include "kernel/base/heaviest.h"

namespace vix::transfer {

void Condense(Blend& blend, int most) {
  constexpr double kNegligible = 1e-6;  // Of the heaviest. A point on an edge has such a share of the far corner.
  std::erase_if(blend, [](const Share& share) { return share.weight <= 0; });
  KeepHeaviest(blend, &Share::of, most, kNegligible);
}

}  // namespace vix::transfer

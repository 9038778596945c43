// A ring on the first joint of a finger, stone outward, with no part of it inside the hand.
#pragma once

#include <array>
#include <optional>

#include "absl/status/statusor.h"
#include "kernel/fit/wearer.h"

namespace vix::fit {

// Lengths are in millimetres. Pairs are across the finger, and then out of its back.
struct FittedRing {
  Mesh mesh;  // A worn mesh, as kernel/rig/wear.h has them.
  rig::Role role = rig::Role::kLeftRingProximal;
  Transform placing;  // From the item's space to the world's, for the ring before it was bent.
  Transform frame;    // From millimetres about the section's centre to the world. The finger is along z, its back +y.
  double place = 0;   // From the knuckle at 0 to the next joint at 1.
  Vec2 section, offset;  // The section's size, and its centre from the bone.
  double reach = 0;      // From that centre to the ring's farthest point.
  // At +x, the back, -x and the palm, measured on the result. None where the band is open.
  std::array<std::optional<double>, 4> gaps;
  double clearance = 0;  // The least from any triangle to the body.
  int heads = 0;         // Stones, each with its setting.

  // What it gave up to fit: the shares kept of its width, its thickness where least, and its stones' size.
  double width_kept = 1, thickness_kept = 1, stone_kept = 1;
  double cut_away = 0;  // The share of its surface that was removed, where it could not pass between two fingers.
};

// `item` is as ItemOf() gives it. Fails with kInvalidArgument if it has no hole, and with kFailedPrecondition if the
// body lacks the bone or the finger can't take a ring. A message is a clause about "it", the item or the body.
absl::StatusOr<FittedRing> FitRing(const Wearer& wearer, Mesh item, rig::Side side, rig::Finger finger);

}  // namespace vix::fit

// Shares the wrist's roll along the forearm. Blended skin between two bones that differ by an angle keeps only the
// cosine of half of it as its girth, so the roll is dealt out in small steps.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/rig/character.h"

namespace vix::rig {

struct TwistBone {
  int node = kNone;
  int source = kNone;  // The hand.
  double share = 0;    // Of the hand's roll.
  // The bone's own axis along the forearm, if it has one and lies beside the hand, as a roll constraint needs.
  std::optional<int> roll_axis;
};

// The narrowest section's mean radius over that at rest, with the wrist rolled by 90 and by 150 degrees.
struct GirthKept {
  double at_90 = 1, at_150 = 1;
};

struct ForearmTwist {
  Side side = Side::kLeft;
  std::vector<TwistBone> bones;  // None if it keeps its girth without them.
  bool own_bones = false;        // The rig had them, and keeps its weights.
  int bones_added = 0;
  int clips_driven = 0;     // Those that did not turn the bones before.
  GirthKept before, after;  // With the twist bones still, and driven.
};

// One for each forearm that moves skin. Appends nodes and joints, leaves the rest pose as it is, and gives no vertex a
// fifth weight. Fails, and changes nothing, if the clips are past the limits of SampleTimes().
absl::StatusOr<std::vector<ForearmTwist>> SpreadTwist(Scene& scene, const Character& character, const RoleMap& roles);

}  // namespace vix::rig

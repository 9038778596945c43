// Plays one humanoid's clips on another, by role. Bones take the source's turns from the T-pose, the hips and feet take
// its paths scaled by the legs' lengths, and the legs then bend to put the skinned soles at the source's scaled
// heights.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/rig/character.h"

namespace vix::rig {

// Lengths are in the target's units, measured at the keys and midway between them.
struct RetargetedClip {
  int source = kNone, clip = kNone;  // Among the source's clips, and the target's.
  int keys = 0;
  double scale = 1;  // The target's legs over the source's.
  // False if the source goes far under its own ground, as a swimmer does. Then nothing is kept above the ground.
  bool grounded = true;
  double worst_foot_error = 0, mean_foot_error = 0;  // Of a sole's height, against the scaled source's.
  double deepest_sole = 0;                           // Under the ground, if grounded.
  double foot_slide = 0;  // How far the ball of a foot strays from the scaled source's in one contact, at most.
};

// Fails without hips and two legs of some length, which both rigs need. `whose` names the rig in the message.
absl::Status CheckLegs(const Character& character, const RoleMap& roles, std::string_view whose);

// Appends to the target's clips, under names of their own. The source needs no mesh. Only the turns of bones with roles
// and the motion of the whole body carry over. Fails, and changes nothing, if either rig lacks hips or legs, or if the
// clips are past the limits of SampleTimes().
absl::StatusOr<std::vector<RetargetedClip>> Retarget(const Scene& source, const Character& source_character,
                                                     const RoleMap& source_roles, Scene& target,
                                                     const Character& target_character, const RoleMap& target_roles,
                                                     std::span<const int> clips);

}  // namespace vix::rig

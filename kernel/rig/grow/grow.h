// Gives chains of bones to hair and skirts, so that a runtime can swing them.
#pragma once

#include "kernel/rig/grow/loose_faces.h"
#include "kernel/rig/grow/springs.h"

namespace vix::rig {

// Four sectors, of one bone and a tail each.
inline constexpr int kLeastSkirtBones = 8;

struct Growth {
  SpringRig rig;
  int strands = 0;              // Of hair that is long enough to swing. They may outnumber its chains.
  double stretch = 1;           // The most that an edge grows when the chains swing 30 degrees: below 1.5.
  double most_hair_weight = 0;  // The most that the chains have of any vertex. It is low where they came out stiff.
  double most_skirt_weight = 0;
};

// Grows on the given faces of `character`, which must be CharacterOf(scene): hair from the head, and a skirt or a
// coat's tail from the thighs or hips. Appends at most `most_bones` joints, and leaves every vertex where it is at
// rest.
Growth GrowChains(Scene& scene, const Character& character, const RoleMap& roles, const LooseFaces& faces,
                  int most_bones);

}  // namespace vix::rig

// Whether legs come through a skirt in a clip.
#pragma once

#include "kernel/rig/grow/loose_faces.h"
#include "kernel/rig/grow/springs.h"

namespace vix::rig {

// A triangle of a leg clips if it crosses one of the skirt, and did not at rest.
struct LegClipping {
  int poses = 0, clipping_poses = 0;
  int most_triangles = 0;  // In one pose.
  double deepest = 0;      // The farthest that a corner of such a triangle stands outside the skirt.
};

// Plays a clip that loops, with the springs simulated at 60 frames a second, and looks at poses of its third round.
// `character` may be from before the chains grew. The scene's nodes are posed meanwhile, and put back.
LegClipping MeasureLegClipping(Scene& scene, const Character& character, const RoleMap& roles, const LooseFaces& faces,
                               const Clip& clip, const SpringRig& rig = {});

}  // namespace vix::rig

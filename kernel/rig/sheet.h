#pragma once

#include "kernel/preview/picture.h"
#include "kernel/rig/sidecar.h"

namespace vix::rig {

// A picture by which to check a sidecar: the character from the front and from its left, coloured by class, with its
// skeleton, roles and chains drawn over it, and each hand close up with its fingers' roles and its curl axis.
Picture DrawRigSheet(const Scene& scene, const Character& character, const Sidecar& sidecar);

}  // namespace vix::rig

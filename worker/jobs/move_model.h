// Reframing a model whose annexes hold lengths, which the kernel only carries.
#pragma once

#include "kernel/scene/reframe.h"

namespace vix {

// As Reframe(), and the springs and colliders of VRM 0.x and 1.0 take the scale too, so that they swing as before.
void MoveModel(Scene& scene, const Similarity& change);

}  // namespace vix

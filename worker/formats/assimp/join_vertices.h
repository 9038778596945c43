#pragma once

#include "kernel/scene/scene.h"

namespace vix {

// Makes one vertex of those in a set that are alike in every number: position, attributes, influences and morph
// offsets. Vertices keep the order of their first copies.
void JoinVertices(Mesh& mesh);

}  // namespace vix

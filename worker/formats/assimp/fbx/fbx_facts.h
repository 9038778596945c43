#pragma once

#include "worker/formats/assimp/conversion.h"
#include "worker/formats/assimp/fbx/fbx_document.h"

namespace vix {

// Takes from the file's own records what assimp loses or gets wrong: units and axes, transforms with their pivots,
// clips, user properties, wrap modes and each node's MeshFacts. It follows ConvertNodes.
void AddFbxFacts(const FbxDocument& document, Conversion& conversion);

}  // namespace vix

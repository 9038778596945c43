#pragma once

#include "kernel/scene/scene.h"

namespace vix {

// For a scene that has lost its texture coordinates and its materials' maps and annexes, as Inherit leaves one.
//
// Removes what would put the old textures on new coordinates, or move the new ones: VRM 0.x shader settings, VRM
// expressions that slide a texture, and tracks that drive what the materials no longer have. Then drops the
// unnamed textures.
void DropStaleTextures(Scene& scene);

// Keeps only the textures that the materials' own five maps or a VRM's thumbnail name, with their images and samplers,
// and renumbers them.
void DropUnnamedTextures(Scene& scene);

// Drops the images and samplers that nothing names. Textures keep their indices.
void DropUnnamedImages(Scene& scene);

}  // namespace vix

// What a library's statements mean in glTF's metallic-roughness model.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "worker/formats/obj/mtl_statements.h"
#include "worker/formats/obj/mtl_textures.h"

namespace vix {

// As Blender relates the two, so that its materials come through unchanged.
inline double RoughnessFromShininess(double shininess) { return 1 - std::sqrt(std::clamp(shininess / 1000, 0.0, 1.0)); }
inline double ShininessFromRoughness(double roughness) { return 1000 * Square(1 - roughness); }

// Sets the material's fields, and keeps in its annex each statement that they do not hold.
void FillMaterial(const MtlMaterial& source, MtlTextures& textures, Material& material,
                  std::vector<std::string>& warnings);

}  // namespace vix

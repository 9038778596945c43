#pragma once

#include "kernel/scene/material.h"

namespace vix {

// The material without its maps and its annex.
inline Material Untextured(Material material) {
  // A factor that a map multiplies says nothing alone: it is mostly 1, which would be bare metal, or a white glow.
  if (material.metallic_roughness_map.texture != kNone || !material.metallic) material.metallic = 0;
  if (material.emission_map.texture != kNone) material.emission = {};
  material.base_colour_map = material.metallic_roughness_map = material.normal_map = {};
  material.occlusion_map = material.emission_map = {};
  material.annex = {};
  return material;
}

}  // namespace vix

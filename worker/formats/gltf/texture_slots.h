// Every place where a material lays a texture over its surface: its own maps, and those in its annexes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/scene/scene.h"

namespace vix {

enum class TextureContent : uint8_t {
  kColour,  // sRGB.
  kData,
  kNormalMap,  // In tangent space.
};

struct TextureSlot {
  int material = kNone;
  std::string role;  // The same for the same map of any material, such as "normalTexture" or "_ShadeTexture".
  TextureContent content = TextureContent::kData;
  TextureUse use;
  // A JSON pointer into the material's annex, or into the scene's for VRM 0.x. Empty for one of a Material's own maps.
  std::string pointer;
};

// Those of glTF's extensions, VRM 0.x and MTL statements too. Maps that are looked up by the view, such as a matcap,
// are no slots.
std::vector<TextureSlot> TextureSlots(const Scene& scene);

// Gives each slot the texture that its `use` now names, with no transform.
void SetTextureSlots(std::span<const TextureSlot> slots, Scene& scene);

// glTF has green up. A material whose normal map has it down says so in its extras.
bool HasGreenDown(const Material& material);
void SetGreenDown(Material& material, bool down);

// Appends a copy of a material, with what VRM 0.x says of it, and returns its index.
int CopyMaterial(Scene& scene, int material);

}  // namespace vix

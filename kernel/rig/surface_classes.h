// What each surface of a character is.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernel/rig/chains.h"

namespace vix::rig {

enum class SurfaceClass : uint8_t { kBody, kFace, kEye, kHair, kCloth, kAccessory, kOutline, kUnknown };

struct SurfaceLabel {
  SurfaceClass kind = SurfaceClass::kUnknown;
  Evidence by = Evidence::kUnknown;
  bool stray = false;  // No bone of the character moves it, so it is no part of it.
};

// What the kernel can't read from a Material by itself.
struct MaterialLook {
  // The mean of the base colour and its map, linear. It is asked for only when all else fails, since a map is slow to
  // decode. If empty, the base colour stands for it.
  std::function<Vec3()> colour;
  bool unlit = false;
  bool shows_back = false;  // It culls front faces.
};

// One label for each of the character's surfaces. `looks` has an entry for each material, or none at all.
std::vector<SurfaceLabel> ClassifySurfaces(const Scene& scene, const Character& character, const RoleMap& roles,
                                           std::span<const Chain> chains, std::span<const MaterialLook> looks = {});

}  // namespace vix::rig

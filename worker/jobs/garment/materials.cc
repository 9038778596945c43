#include "worker/jobs/garment/materials.h"

namespace vix::garment {

Scene MaterialsFor(std::span<const Look> looks, const std::string& garment) {
  Scene scene;
  for (const Look& look : looks) {
    scene.materials.push_back({.name = garment + "_cloth",
                               .base_colour = {look.colour.x, look.colour.y, look.colour.z, 1},
                               .metallic = look.stuff == Stuff::kMetal ? 1 : 0,
                               .roughness = look.roughness,
                               .double_sided = true});
  }
  return scene;
}

}  // namespace vix::garment

#include "worker/jobs/garment/materials.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "kernel/garment/stuff_maps.h"
#include "worker/formats/image/encode_image.h"

namespace vix::garment {
namespace {

constexpr int kLinearFilter = 9729, kTrilinearFilter = 9987;
constexpr std::array<std::string_view, 4> kStuffNames = {"fabric", "leather", "metal", "ceramic"};

enum Map : uint8_t { kStitches, kFolds, kDents };

Material MaterialOf(const Look& look, const Finishing& finishing) {
  // A panel has one face, and its inside shows at a cuff or under a skirt.
  Material material{.base_colour = {look.colour.x, look.colour.y, look.colour.z, 1},
                    .metallic = look.stuff == Stuff::kMetal ? 1 : 0,
                    .roughness = look.roughness,
                    .double_sided = true};
  if (look.stuff == Stuff::kFabric && !finishing.coarse) material.base_colour_map.texture = kStitches;
  if (HasRelief(look.stuff, finishing)) {
    material.normal_map = {.texture = look.stuff == Stuff::kFabric ? kFolds : kDents,
                           .strength = look.stuff == Stuff::kMetal ? 0.2 : 1};
  }
  return material;
}

}  // namespace

// A texture for each Map.
absl::StatusOr<Scene> DrawStuffMaps() {
  Scene scene{.samplers = {{.magnify = kLinearFilter, .minify = kTrilinearFilter}}};
  for (const auto& [name, raster] :
       {std::pair{"stitches", StitchColours()}, {"folds", FoldNormals()}, {"dents", DentNormals()}}) {
    VIX_ASSIGN_OR_RETURN(std::string png, EncodePng(raster));
    scene.textures.push_back({.image = static_cast<int>(scene.images.size()), .sampler = 0});
    scene.images.push_back({.name = name, .bytes = std::move(png)});
  }
  return scene;
}

Scene MaterialsFor(std::span<const Look> looks, const std::string& garment, const Finishing& finishing, Scene maps) {
  Scene scene = std::move(maps);
  std::array<int, kStuffNames.size()> counts{};
  for (const Look& look : looks) {
    const int stuff = static_cast<int>(look.stuff);
    Material& material = scene.materials.emplace_back(MaterialOf(look, finishing));
    // The last word is what classes a surface, whatever the garment is called.
    material.name = absl::StrCat(garment, "_", std::string(kStuffNames[stuff]), "_", ++counts[stuff], "_clothing");
  }
  return scene;
}

}  // namespace vix::garment

// Putting baked maps into the low mesh's materials.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <set>

#include "kernel/bake/sheets.h"
#include "worker/formats/image/image_header.h"
#include "worker/jobs/bake_source.h"

namespace vix::bake {

struct Wishes {
  MapOptions named;    // These become images even if they are flat.
  MapOptions taken;    // All that the result takes from the source, as an image or as a factor.
  MapOptions painted;  // Those of them that are worth painting.
  Look constant;       // The source's look in the others.
  ImageType format = ImageType::kPng;
  std::optional<double> metallic;
};

struct WrittenMap {
  std::string map;  // As --bake names it.
  int image = kNone;
};

struct DressedSheet {
  std::vector<WrittenMap> maps;
  std::optional<std::pair<double, double>> displacement_range;  // What black and white stand for.
  bool alpha_needed_png = false;
};

// Encodes the sheet's maps, with `suffix` after each name, and gives them to its materials.
absl::StatusOr<DressedSheet> Dress(Scene& low, const Sheet& sheet, Maps maps, const Wishes& wishes,
                                   const std::string& suffix);

// Gives a material the alpha mode, the sides and the lighting of the source's materials that it shows.
void TakeModes(Material& material, const SourceMaterials& source, std::span<const int> shown, const MapOptions& taken);

// Empties those of the `former` textures that no material shows any more, and drops their images. Unused textures go
// too, unless an annex may name some by number.
void DropUnusedTextures(Scene& scene, std::set<int> former);

}  // namespace vix::bake

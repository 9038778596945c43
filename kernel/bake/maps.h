// What baking is asked for, and the images that it gives.
#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "kernel/image/raster.h"

namespace vix::bake {

struct MapOptions {
  int resolution = 2048;
  bool colour = false, alpha = false, normal = false, metallic_roughness = false, emission = false;
  bool occlusion = false, displacement = false;
  bool trace_occlusion = false;  // From the source's shape, as well as from its own map.
  bool green_down = false;
  double emission_scale = 1;  // What white in the emission map stands for.

  bool Any() const { return colour || alpha || normal || metallic_roughness || emission || occlusion || displacement; }
};

// In glTF's channels and encodings, and padded. One that was not asked for is empty.
struct Maps {
  Raster colour;  // White where only alpha was asked for, and opaque where only colour was.
  Raster normal, metallic_roughness, emission, occlusion;
  RasterOf<float> displacement;  // How far outside the low mesh the source lies, in world units.

  int64_t texels = 0;          // Those inside islands.
  int64_t missed_texels = 0;   // They show the source's closest point, as their line met nothing fit.
  int64_t stacked_texels = 0;  // They belong to several faces, and show one.
  std::set<std::pair<int, int>> shown_materials;  // Each of the low mesh's, with each of the source's that it shows.
};

}  // namespace vix::bake

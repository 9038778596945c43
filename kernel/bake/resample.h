// Redrawing textures for new coordinates.
#pragma once

#include <array>
#include <vector>

#include "kernel/image/padding.h"
#include "kernel/image/sampling.h"

namespace vix {

// Coordinates are a scene's, with v pointing down. The new ones are within the unit square.
struct MovedTriangle {
  std::array<Vec2, 3> before, after;
  int material = kNone;
  std::array<Vec3, 3> positions;
};

// What one material showed through its old coordinates. Without a lookup, its texels are padding.
using LookupOfMaterial = absl::FunctionRef<const TextureLookup*(int material)>;

class Resampler {
 public:
  Resampler(std::vector<MovedTriangle> triangles, int resolution);

  // Texels that span several old ones get their mean, and the space between islands is padded.
  Raster Draw(LookupOfMaterial lookup, TransferCurve curve) const;

  // The same for a map in tangent space, whose x and y turn with each triangle, so that it shades as it did.
  Raster DrawNormals(LookupOfMaterial lookup, absl::FunctionRef<bool(int material)> green_down) const;

 private:
  template <typename Finish>
  Raster DrawWith(LookupOfMaterial lookup, const Finish& finish) const;

  std::vector<MovedTriangle> triangles_;  // With `after` in texels.
  RasterOf<int> owners_;                  // For each texel, the triangle that is nearest to its centre, if one is near.
};

}  // namespace vix

// The small maps that all garments share, laid out as coordinates.h says.
#pragma once

#include "kernel/image/raster.h"

namespace vix::garment {

// White, so that the material's factor alone is the cloth's colour, but for a darker line of stitches along the hem.
Raster StitchColours();

// A normal map of soft folds that run down the cloth, and of the hem's seam.
Raster FoldNormals();

// A normal map of shallow dents. It breaks up leather's highlight, and faintly ripples what metal mirrors.
Raster DentNormals();

}  // namespace vix::garment

// The forms that docs/gltf.md defines for what Vix computes.
#pragma once

#include <span>

#include "worker/formats/gltf/write/document.h"

namespace vix::gltf {

// VIX_meshlets. `primitive_numbers` is each primitive's index in the file, and `origin` what the mesh is stored about.
Json WriteMeshlets(const Meshlets& meshlets, std::span<const int> primitive_numbers, const Vec3& origin,
                   Document& document);

// VIX_distance_field.
Json WriteDistanceField(const DistanceGrid& grid, Document& document);

// Gives a node MSFT_lod, MSFT_screencoverage and VIX_lod_errors. `diagonal` is that of its mesh's box.
void WriteLowerLevels(std::span<const LowerLevel> levels, double diagonal, Json& node);

}  // namespace vix::gltf

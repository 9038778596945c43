// Reads back the forms that docs/gltf.md defines for what Vix computes. Each gives nothing for an extension that is
// absent or of another version, which then stays in its annex. Throws JsonFault.
#pragma once

#include <optional>
#include <vector>

#include "kernel/scene/scene.h"
#include "worker/formats/gltf/gltf_source.h"

namespace vix {

std::optional<Meshlets> ReadMeshlets(const JsonField& extension, const Mesh& mesh, GltfSource& source);

std::optional<DistanceGrid> ReadDistanceField(const JsonField& extension, GltfSource& source);

// Only of a node that states its levels' errors.
std::vector<LowerLevel> ReadLowerLevels(const JsonField& node, const JsonField& nodes);

}  // namespace vix

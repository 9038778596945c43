#pragma once

#include "absl/status/statusor.h"
#include "worker/formats/loaded_model.h"
#include "worker/formats/zip_archive.h"

namespace vix {

bool Is3mf(const ZipArchive& archive);

// The core specification, with the colours and textures of the materials extension and the several parts of the
// production extension, in metres with Y up. assimp gives a mesh one material, and drops colours, names and units.
absl::StatusOr<LoadedModel> Read3mf(const ZipArchive& archive);

}  // namespace vix

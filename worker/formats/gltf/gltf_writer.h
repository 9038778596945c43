#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"
#include "worker/formats/write_model.h"

namespace vix {

enum class GltfContainer : uint8_t {
  kBinary,  // GLB.
  kVrm,     // The same, with a note if the scene is no avatar.
  kText,    // JSON with its data inside, in base64.
};

// All of the scene, in one file that the Khronos validator accepts. docs/gltf.md says what is mended to that end.
absl::StatusOr<WrittenModel> WriteGltf(const Scene& scene, GltfContainer container, const WriteOptions& options);

}  // namespace vix

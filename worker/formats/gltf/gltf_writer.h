#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "kernel/scene/scene.h"
#include "worker/formats/write_model.h"

namespace vix {

enum class GltfContainer : uint8_t {
  kBinary,  // GLB.
  kText,    // JSON with its data inside, in base64.
};

// One root node and one mesh for each instance, in triangles. The scene must show at least one face.
absl::StatusOr<std::string> WriteGltf(const Scene& scene, GltfContainer container, const WriteOptions& options);

}  // namespace vix

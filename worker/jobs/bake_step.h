// Baking, as a step of any job.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/scene/scene.h"

namespace vix {

namespace v1 {
class MapSettings;
class TextureSettings;
}  // namespace v1

struct BakeOutcome {
  std::string report_json;  // One object.
  std::string summary;      // With no last newline.
  std::vector<std::string> warnings;
};

// Gives `low` normals where it has none, tangents, and materials with the baked maps as encoded images. Its polygons
// stay polygons. `feature_angle` is in degrees. A failure's message is about `low`, and lacks its name.
absl::StatusOr<BakeOutcome> BakeOnto(Scene& low, const Scene& high, const v1::TextureSettings& textures,
                                     const v1::MapSettings& maps, double feature_angle, Progress& progress);

}  // namespace vix

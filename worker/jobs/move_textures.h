#pragma once

#include "kernel/uv/atlas.h"
#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// Redraws every map that the atlas's faces showed through kFormerCoordinates, and removes those. The materials of one
// square share one image for each kind of map. A textured material that spans several tiles is split by tile.
absl::Status MoveTextures(Scene& scene, const Atlas& atlas, const v1::TextureSettings& settings, Progress& progress,
                          JobResult& result);

}  // namespace vix

#pragma once

#include "kernel/scene/scene.h"
#include "worker/jobs/job.h"

namespace vix {

// Adds the artefact "distance.glb", which docs/retopology.md describes. Both scenes are taken as they stand at rest.
absl::Status AddDistanceModel(const Scene& source, const Scene& low, JobResult& result);

}  // namespace vix

// Gives chains to hair and skirts that have none, as a step of a job.
#pragma once

#include "absl/status/status.h"
#include "kernel/rig/sidecar.h"
#include "worker/jobs/job.h"

namespace vix {

struct GrowRequest {
  bool hair = false, skirt = false;
  int most_bones = 96;  // Of all new nodes, each chain's tail too.
};

// Only appends nodes. Adds warnings, and the report's key "grown". `character` and `sidecar` are of the scene as it
// comes, and are out of date afterwards.
absl::Status GrowStep(Scene& scene, const rig::Character& character, const rig::Sidecar& sidecar,
                      const GrowRequest& request, JobResult& result);

}  // namespace vix

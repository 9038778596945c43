#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// Bakes the model that --from names into the source's own atlas. What is not baked stays as the source had it.
absl::StatusOr<JobResult> RunBake(const v1::BakeSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

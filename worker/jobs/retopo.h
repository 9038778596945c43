#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// Reads the model, remeshes all that it shows into quads, and writes it with its meshes' names and materials.
absl::StatusOr<JobResult> RunRetopo(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// Grows the garments that the settings name on the body, and writes a folder of the results.
absl::StatusOr<JobResult> RunGarment(const v1::GarmentSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// Fits each item that the settings name to the body, and writes a folder of the results.
absl::StatusOr<JobResult> RunFit(const v1::FitSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

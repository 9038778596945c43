#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// Changes a character as the settings ask, measures it, and writes its sidecar.
absl::StatusOr<JobResult> RunRig(const v1::RigSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// A copy of a model that any viewer can load and draw quickly. docs/import.md says what it keeps.
absl::StatusOr<JobResult> RunView(const v1::ViewSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

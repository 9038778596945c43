// The jobs that change a model's layout and nothing else.
#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

absl::StatusOr<JobResult> RunUnwrap(const v1::UnwrapSettings& settings, const JobInput& input, Progress& progress);
absl::StatusOr<JobResult> RunPack(const v1::PackSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

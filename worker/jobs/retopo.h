#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/model_io.h"

namespace vix {

// All of the retopo job but the writing of its models: fills in the rest of `result`.
absl::StatusOr<Asset> MakeRetopology(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress,
                                     JobResult& result);

absl::StatusOr<JobResult> RunRetopo(const v1::RetopoSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

#pragma once

#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

// Reads a model, runs the steps that the settings ask for, and writes it. With none, it changes nothing.
absl::StatusOr<JobResult> RunImport(const v1::ImportSettings& settings, const JobInput& input, Progress& progress);

}  // namespace vix

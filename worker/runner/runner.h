#pragma once

#include "absl/functional/function_ref.h"
#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

using JobFunction = absl::FunctionRef<absl::StatusOr<JobResult>(const v1::Settings&, const JobInput&, Progress&)>;

// The whole life of a runner process: does the one task that its worker handed it, a scan or a call of `run_job`, and
// returns the exit code. The worker enforces limits and cancels by killing it.
int RunTask(JobFunction run_job);

}  // namespace vix

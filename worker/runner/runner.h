#pragma once

#include <filesystem>
#include <vector>

#include "absl/functional/function_ref.h"
#include "vix/v1/settings.pb.h"
#include "worker/jobs/job.h"

namespace vix {

using JobFunction = absl::FunctionRef<absl::StatusOr<JobResult>(const v1::Settings&, const JobInput&, Progress&)>;

// The whole life of vixrunner: does each task that its worker hands it, a scan or a call of `run_job`, in a sandboxed
// process of its own, and returns the exit code. The worker enforces limits and cancels by killing it.
// A job can open no file, but to write under `writable`.
int RunTasks(JobFunction run_job, const std::vector<std::filesystem::path>& writable = {});

}  // namespace vix

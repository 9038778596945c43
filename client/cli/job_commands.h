// The commands about single jobs.
#pragma once

#include <vector>

#include "client/cli/session.h"

namespace vix {

absl::StatusOr<ExitCode> SubmitModel(Session& session);
absl::StatusOr<ExitCode> FetchEarlierJob(Session& session);
absl::StatusOr<ExitCode> AwaitJob(Session& session);
absl::StatusOr<ExitCode> ShowJobs(Session& session);
absl::StatusOr<ExitCode> DeleteJobs(Session& session, const std::vector<std::string>& ids);

// Up to `limit` of the jobs that `request` chooses, newest first.
absl::StatusOr<std::vector<v1::Job>> GatherJobs(Session& session, v1::ListJobsRequest request, int64_t limit);

}  // namespace vix

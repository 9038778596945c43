#pragma once

#include "server/api/backend.h"

namespace vix::api {

absl::StatusOr<v1::SubmitResponse> Submit(const ApiCall& call, const v1::SubmitRequest& request);
// To a client, another's job does not exist.
absl::StatusOr<v1::Job> GetJob(const ApiCall& call, const std::string& id);
absl::Status WatchJob(const ApiCall& call, const std::string& id, absl::FunctionRef<void(const v1::Job&)> send);
absl::StatusOr<v1::ListJobsResponse> ListJobs(const ApiCall& call, const v1::ListJobsRequest& request);
// Without the jobs of that label, unless it is empty.
absl::StatusOr<v1::ListJobsResponse> ListJobsBut(const ApiCall& call, const v1::ListJobsRequest& request,
                                                 const std::string& label);
absl::StatusOr<v1::Job> CancelJob(const ApiCall& call, const std::string& id);
absl::StatusOr<v1::Freed> DeleteJob(const ApiCall& call, const std::string& id);
absl::StatusOr<v1::Log> GetLog(const ApiCall& call, const std::string& id);

// How many entries a list gives, for the size that was asked.
absl::StatusOr<int> PageSize(int asked);

}  // namespace vix::api

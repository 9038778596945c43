#pragma once

#include "server/http/exchange.h"

namespace vix::http {

absl::StatusOr<Answer> PostJob(const Request& request);
absl::StatusOr<Answer> GetJob(const Request& request);
absl::StatusOr<Answer> GetEvents(const Request& request);
absl::StatusOr<Answer> ListJobs(const Request& request);
absl::StatusOr<Answer> CancelJob(const Request& request);

// The job, once it has ended or `wait` has passed. That is "true", "false", seconds, or empty.
absl::StatusOr<v1::Job> AwaitJob(const ApiCall& call, const std::string& id, const std::string& wait);

}  // namespace vix::http

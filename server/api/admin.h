#pragma once

#include <string>

#include "server/api/backend.h"

namespace vix::api {

v1::Server GetServer();
absl::StatusOr<v1::ListWorkersResponse> ListWorkers(const ApiCall& call);
absl::StatusOr<v1::Queue> GetQueue(const ApiCall& call);
absl::StatusOr<v1::Cache> GetCache(const ApiCall& call);
// In Prometheus's text format.
absl::StatusOr<std::string> GetMetrics(const ApiCall& call);

absl::StatusOr<v1::Queue> PauseQueue(const ApiCall& call, bool paused);
absl::StatusOr<v1::ListWorkersResponse> DrainWorkers(const ApiCall& call, const v1::DrainWorkersRequest& request);
absl::StatusOr<v1::Verification> VerifyCache(const ApiCall& call);
absl::StatusOr<v1::Freed> PruneCache(const ApiCall& call, const v1::PruneCacheRequest& request);
absl::Status Shutdown(const ApiCall& call, bool drain);

}  // namespace vix::api

#pragma once

#include "server/api/backend.h"

namespace vix::api {

absl::Status Attend(const ApiCall& call, const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> send);
absl::Status Heartbeat(const ApiCall& call, const v1::HeartbeatRequest& request);
absl::Status Report(const ApiCall& call, const v1::ReportRequest& request);
absl::Status Complete(const ApiCall& call, const v1::CompleteRequest& request);

}  // namespace vix::api

#pragma once

#include "absl/status/statusor.h"
#include "vix/v1/job.pb.h"

namespace vix {

// Checks a request as it enters. The one returned has its defaults filled in, and its formats and dependencies sorted
// and distinct, so that equal requests are spelled alike. Fails with kInvalidArgument.
absl::StatusOr<v1::JobRequest> CompleteRequest(v1::JobRequest request);

}  // namespace vix

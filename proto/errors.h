#pragma once

#include <string>

#include "absl/status/status.h"
#include "vix/v1/job.pb.h"

namespace vix {

// The code decides whether a retry can help.
v1::Error MakeError(v1::ErrorCode code, const std::string& message);
v1::Outcome FailedOutcome(const v1::Error& error);

// A status that ToError turns into `code`, for the codes that no status code implies.
absl::Status Failure(v1::ErrorCode code, const std::string& message);

// The error that a user sees for a failure of the service.
v1::Error ToError(const absl::Status& status);

}  // namespace vix

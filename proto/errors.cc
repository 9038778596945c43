#include "proto/errors.h"

#include "absl/strings/cord.h"
#include "platform/text.h"

namespace vix {
namespace {

constexpr char kCodePayload[] = "vix.v1.ErrorCode";

bool IsRetryable(v1::ErrorCode code) {
  switch (code) {
    case v1::ERROR_CODE_RUNNER_KILLED:
    case v1::ERROR_CODE_WORKER_LOST:
    case v1::ERROR_CODE_DATA_LOST:
    case v1::ERROR_CODE_BUILD_CHANGED:
    case v1::ERROR_CODE_STORAGE_FULL:
    case v1::ERROR_CODE_SERVER_UNAVAILABLE:
    case v1::ERROR_CODE_QUEUE_FULL:
      return true;
    default:
      return false;
  }
}

v1::ErrorCode CodeOf(const absl::Status& status) {
  v1::ErrorCode code = v1::ERROR_CODE_INTERNAL;
  if (const auto name = status.GetPayload(kCodePayload); name && v1::ErrorCode_Parse(std::string(*name), &code)) {
    return code;
  }
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kAlreadyExists:
      return v1::ERROR_CODE_BAD_REQUEST;
    case absl::StatusCode::kNotFound:
      return v1::ERROR_CODE_NOT_FOUND;
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
      return v1::ERROR_CODE_NOT_ALLOWED;
    case absl::StatusCode::kDataLoss:
      return v1::ERROR_CODE_DATA_LOST;
    case absl::StatusCode::kResourceExhausted:
      return v1::ERROR_CODE_STORAGE_FULL;
    case absl::StatusCode::kUnavailable:
      return v1::ERROR_CODE_SERVER_UNAVAILABLE;
    default:
      return v1::ERROR_CODE_INTERNAL;
  }
}

}  // namespace

v1::Error MakeError(v1::ErrorCode code, const std::string& message) {
  v1::Error error;
  error.set_code(code);
  error.set_message(ToUtf8(message));
  error.set_retryable(IsRetryable(code));
  return error;
}

v1::Outcome FailedOutcome(const v1::Error& error) {
  v1::Outcome outcome;
  *outcome.mutable_error() = error;
  return outcome;
}

absl::Status Failure(v1::ErrorCode code, const std::string& message) {
  absl::Status status = absl::UnknownError(message);
  status.SetPayload(kCodePayload, absl::Cord(v1::ErrorCode_Name(code)));
  return status;
}

v1::Error ToError(const absl::Status& status) { return MakeError(CodeOf(status), std::string(status.message())); }

}  // namespace vix

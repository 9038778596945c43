#include "server/api/dispatch.h"

#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "server/access/gate.h"

namespace vix::api {
namespace {

// The list of all workers must fit in one message.
constexpr size_t kLargestIntroduction = 1024;

}  // namespace

absl::Status Attend(const ApiCall& call, const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> send) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kWorker));
  if (worker.ByteSizeLong() > kLargestIntroduction)
    return absl::InvalidArgumentError("The worker's names are too long.");
  return call.backend.scheduler.Attend(worker, send, call.waits);
}

absl::Status Heartbeat(const ApiCall& call, const v1::HeartbeatRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kWorker));
  return call.backend.scheduler.Heartbeat(request);
}

absl::Status Report(const ApiCall& call, const v1::ReportRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kWorker));
  call.backend.scheduler.Report(request.lease(), request.progress());
  return absl::OkStatus();
}

absl::Status Complete(const ApiCall& call, const v1::CompleteRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kWorker));
  if (request.outcome().end_case() == v1::Outcome::END_NOT_SET)
    return absl::InvalidArgumentError("The outcome is empty.");
  // No row may name a blob that is not on disk.
  for (const v1::Artefact& artefact : request.outcome().result().artefacts()) {
    const Digest digest = FromProto(artefact.digest());
    if (!digest.IsWellFormed() || !call.backend.cache.blobs().Has(digest)) {
      return absl::FailedPreconditionError("An artefact was not uploaded.");
    }
  }
  call.backend.scheduler.Complete(request);
  return absl::OkStatus();
}

}  // namespace vix::api

#include "worker/supervisor/attempt.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "worker/supervisor/supervise.h"

namespace vix {
namespace {

// Each input starts as aligned as an allocation of its own would be.
constexpr int64_t kInputAlignment = 64;

absl::StatusOr<v1::RunnerInput> DownloadInputs(Channel& server, const v1::Task& task, const File& blobs,
                                               const std::stop_token& stop) {
  v1::RunnerInput input;
  *input.mutable_task() = task;
  int64_t offset = 0;
  for (const Digest& digest : InputsOf(task.request())) {
    VIX_RETURN_IF_ERROR(blobs.Resize(offset));
    v1::DownloadRequest request;
    *request.mutable_digest() = ToProto(digest);
    const absl::Status status =
        server.Download(request, [&](std::string_view chunk) { return blobs.Write(chunk); }, stop);
    if (absl::IsDataLoss(status)) {
      return absl::DataLossError(absl::StrCat("The server's copy of ", task.request().source().name(),
                                              ", or of a file that goes with it, is damaged. Submit the job again."));
    }
    VIX_RETURN_IF_ERROR(status);
    (*input.mutable_offsets())[digest.sha256] = offset;
    offset += (digest.size + kInputAlignment - 1) / kInputAlignment * kInputAlignment;
  }
  return input;
}

absl::Status UploadArtefacts(Channel& server, const v1::Result& result, const File& artefacts,
                             const std::stop_token& stop) {
  int64_t offset = 0;
  for (const v1::Artefact& artefact : result.artefacts()) {
    VIX_RETURN_IF_ERROR(server.Upload(FromProto(artefact.digest()), artefacts, offset, stop));
    offset += artefact.digest().size();
  }
  return absl::OkStatus();
}

RunnerLimits LimitsOf(const v1::RunSettings& run, int64_t worker_memory) {
  const int64_t job_memory = run.has_memory_limit() ? int64_t{run.memory_limit()} << 20 : worker_memory;
  return {.seconds = run.deadline(), .memory_bytes = std::min(job_memory, worker_memory)};
}

absl::StatusOr<v1::Outcome> Produce(Channel& server, const v1::Order& order, int64_t memory_limit_bytes,
                                    const std::stop_token& stop) {
  RunnerFiles files;
  VIX_ASSIGN_OR_RETURN(files.blobs, File::InMemory("the job's inputs"));
  VIX_ASSIGN_OR_RETURN(files.artefacts, File::InMemory("the job's artefacts"));
  VIX_ASSIGN_OR_RETURN(const v1::RunnerInput input, DownloadInputs(server, order.task(), files.blobs, stop));

  const auto report = [&](const v1::Progress& progress) {
    v1::ReportRequest request;
    request.set_lease(order.lease());
    *request.mutable_progress() = progress;
    server.Report(request, stop).IgnoreError();  // A lost server ends the lease, which stops the run.
  };
  const RunnerLimits limits = LimitsOf(order.task().request().run(), memory_limit_bytes);
  absl::StatusOr<v1::Outcome> outcome = Supervise(input, files, limits, report, stop);
  if (!outcome.ok()) return absl::InternalError(outcome.status().message());
  VIX_RETURN_IF_ERROR(UploadArtefacts(server, outcome->result(), files.artefacts, stop));
  return outcome;
}

}  // namespace

absl::Status Attempt(Channel& server, const v1::Order& order, int64_t memory_limit_bytes, const std::stop_token& stop) {
  const absl::StatusOr<v1::Outcome> outcome = Produce(server, order, memory_limit_bytes, stop);
  // Neither is the job's fault, so neither may become its outcome.
  if (stop.stop_requested()) return absl::CancelledError("The lease ended.");
  if (absl::IsUnavailable(outcome.status())) return outcome.status();

  v1::CompleteRequest request;
  request.set_lease(order.lease());
  *request.mutable_outcome() = outcome.ok() ? *outcome : FailedOutcome(ToError(outcome.status()));
  return server.Complete(request, stop);
}

}  // namespace vix

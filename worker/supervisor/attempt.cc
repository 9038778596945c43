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

// A large input in the server's store is handed over as it is. The rest share a file, as descriptors are few.
constexpr int64_t kSmallestWhole = int64_t{1} << 20;
constexpr size_t kMostWhole = 128;

// The server's blobs: in place for a worker that shares its disk, and otherwise by RPC.
struct ServerBlobs {
  Channel& server;
  const std::optional<BlobStore>& store;
  const std::stop_token& stop;

  absl::Status Read(const Digest& digest, ChunkSink sink) const {
    if (store) {
      VIX_ASSIGN_OR_RETURN(const File blob, store->OpenVerified(digest));
      return blob.Read({0, digest.size}, sink);
    }
    v1::DownloadRequest request;
    *request.mutable_digest() = ToProto(digest);
    return server.Download(request, sink, stop);
  }

  absl::Status Write(const Digest& digest, const File& file, int64_t offset) const {
    return store ? store->Put(digest, file, offset) : server.Upload(digest, file, offset, stop);
  }
};

absl::Status GatherInputs(const ServerBlobs& blobs, v1::RunnerInput& input, RunnerFiles& files) {
  int64_t offset = 0;
  for (const Digest& digest : InputsOf(input.task().request())) {
    if (blobs.store && digest.size >= kSmallestWhole && files.whole.size() < kMostWhole) {
      VIX_ASSIGN_OR_RETURN(files.whole.emplace_back(), blobs.store->OpenVerified(digest));
      continue;
    }
    VIX_RETURN_IF_ERROR(files.blobs.Resize(offset));
    VIX_RETURN_IF_ERROR(blobs.Read(digest, [&](std::string_view chunk) { return files.blobs.Write(chunk); }));
    (*input.mutable_offsets())[digest.sha256] = offset;
    offset += (digest.size + kInputAlignment - 1) / kInputAlignment * kInputAlignment;
  }
  return absl::OkStatus();
}

absl::Status StoreArtefacts(const ServerBlobs& blobs, const v1::Result& result, const File& artefacts) {
  int64_t offset = 0;
  for (const v1::Artefact& artefact : result.artefacts()) {
    VIX_RETURN_IF_ERROR(blobs.Write(FromProto(artefact.digest()), artefacts, offset));
    offset += artefact.digest().size();
  }
  return absl::OkStatus();
}

RunnerLimits LimitsOf(const v1::RunSettings& run, int64_t worker_memory) {
  const int64_t job_memory = run.has_memory_limit() ? int64_t{run.memory_limit()} << 20 : worker_memory;
  return {.seconds = run.deadline(), .memory_bytes = std::min(job_memory, worker_memory)};
}

absl::StatusOr<v1::Outcome> Produce(Channel& server, const v1::Order& order, const WorkerOptions& options,
                                    const std::stop_token& stop) {
  RunnerFiles files;
  VIX_ASSIGN_OR_RETURN(files.blobs, File::InMemory("the job's inputs"));
  VIX_ASSIGN_OR_RETURN(files.artefacts, File::InMemory("the job's artefacts"));
  const ServerBlobs blobs = {server, options.store, stop};
  v1::RunnerInput input;
  *input.mutable_task() = order.task();
  const absl::Status gathered = GatherInputs(blobs, input, files);
  if (absl::IsDataLoss(gathered)) {
    return absl::DataLossError(absl::StrCat("The server's copy of ", order.task().request().source().name(),
                                            ", or of a file that goes with it, is damaged. Submit the job again."));
  }
  VIX_RETURN_IF_ERROR(gathered);

  const auto report = [&](const v1::Progress& progress) {
    v1::ReportRequest request;
    request.set_lease(order.lease());
    *request.mutable_progress() = progress;
    server.Report(request, stop).IgnoreError();  // A lost server ends the lease, which stops the run.
  };
  const RunnerLimits limits = LimitsOf(order.task().request().run(), options.memory_limit_bytes);
  absl::StatusOr<v1::Outcome> outcome = Supervise(input, files, limits, report, stop);
  if (!outcome.ok()) return absl::InternalError(outcome.status().message());
  VIX_RETURN_IF_ERROR(StoreArtefacts(blobs, outcome->result(), files.artefacts));
  return outcome;
}

}  // namespace

absl::Status Attempt(Channel& server, const v1::Order& order, const WorkerOptions& options,
                     const std::stop_token& stop) {
  const absl::StatusOr<v1::Outcome> outcome = Produce(server, order, options, stop);
  // Neither is the job's fault, so neither may become its outcome.
  if (stop.stop_requested()) return absl::CancelledError("The lease ended.");
  if (absl::IsUnavailable(outcome.status())) return outcome.status();

  v1::CompleteRequest request;
  request.set_lease(order.lease());
  *request.mutable_outcome() = outcome.ok() ? *outcome : FailedOutcome(ToError(outcome.status()));
  return server.Complete(request, stop);
}

}  // namespace vix

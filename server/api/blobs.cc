#include "server/api/blobs.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "server/access/gate.h"
#include "server/api/jobs.h"

namespace vix::api {
namespace {

absl::StatusOr<Digest> Admitted(const Caller& caller, const v1::Digest& message) {
  if (caller.role != Role::kWorker) VIX_RETURN_IF_ERROR(Require(caller, Role::kClient));
  if (Digest digest = FromProto(message); digest.IsWellFormed()) return digest;
  return absl::InvalidArgumentError("A digest is a size, and a SHA-256 in lower-case hexadecimal.");
}

std::string UploaderOf(const Caller& caller) { return caller.SeesAll() ? "" : caller.name; }

bool HasArtefact(const v1::Job& job, const Digest& digest) {
  return std::ranges::any_of(job.outcome().result().artefacts(),
                             [&](const v1::Artefact& artefact) { return FromProto(artefact.digest()) == digest; });
}

absl::StatusOr<bool> MayDownload(const ApiCall& call, const v1::DownloadRequest& request, const Digest& digest) {
  if (call.caller.SeesAll()) return true;
  if (call.caller.role == Role::kWorker) {
    if (call.backend.scheduler.IsInput(request.lease(), digest)) return true;
    return absl::PermissionDeniedError("A worker may read only the inputs of a lease that it holds.");
  }
  if (!request.job_id().empty()) {
    const absl::StatusOr<v1::Job> job = call.backend.ledger.Find(request.job_id());
    if (job.ok() && call.caller.Sees(job->client()) && HasArtefact(*job, digest)) return true;
  }
  return call.backend.cache.MayOpen(digest, call.caller);
}

absl::Status Remake(const ApiCall& call, const std::string& id, const Digest& lost) {
  VIX_ASSIGN_OR_RETURN(const v1::Job job, GetJob(call, id));
  if (!HasArtefact(job, lost)) return absl::OkStatus();
  VIX_RETURN_IF_ERROR(call.backend.ledger.DropResult(job.key()));
  return call.backend.scheduler.Reopen(id, "One of its artefacts was evicted or damaged, so it must run again.",
                                       [&](const v1::Job& now) { return HasArtefact(now, lost); });
}

}  // namespace

absl::StatusOr<v1::UploadState> QueryUpload(const ApiCall& call, const v1::Digest& digest) {
  VIX_ASSIGN_OR_RETURN(const Digest blob, Admitted(call.caller, digest));
  Cache& cache = call.backend.cache;
  VIX_ASSIGN_OR_RETURN(const bool owned, cache.MayOpen(blob, call.caller));
  v1::UploadState state;
  // Verified, because the caller holds a sound copy that could replace a damaged one.
  state.set_complete((owned || call.caller.role == Role::kWorker) && cache.blobs().OpenVerified(blob).ok());
  if (state.complete()) cache.Touch(blob);
  if (!state.complete()) state.set_offset(cache.blobs().ResumeOffset(blob, UploaderOf(call.caller)));
  return state;
}

absl::StatusOr<v1::UploadState> Upload(const ApiCall& call, const v1::Digest& digest, int64_t offset,
                                       absl::FunctionRef<absl::Status(ChunkSink)> feed) {
  VIX_ASSIGN_OR_RETURN(const Digest blob, Admitted(call.caller, digest));
  Cache& cache = call.backend.cache;
  // A worker sends a small artefact without asking.
  if (call.caller.MayActAs(Role::kWorker) && cache.blobs().Has(blob)) {
    if (absl::StatusOr<v1::UploadState> known = QueryUpload(call, digest); !known.ok() || known->complete())
      return known;
  }
  VIX_ASSIGN_OR_RETURN(BlobUpload upload, cache.blobs().BeginUpload(blob, offset, UploaderOf(call.caller)));
  VIX_RETURN_IF_ERROR(feed([&](std::string_view chunk) { return upload.Append(chunk); }));

  v1::UploadState state;
  if (upload.received() < blob.size) {
    state.set_offset(upload.received());
    return state;
  }
  VIX_RETURN_IF_ERROR(std::move(upload).Commit());
  // An artefact is listed when its job ends.
  if (call.caller.role != Role::kWorker) VIX_RETURN_IF_ERROR(cache.Receive(blob, call.caller));
  state.set_complete(true);
  return state;
}

absl::StatusOr<File> OpenBlob(const ApiCall& call, const v1::DownloadRequest& request) {
  VIX_ASSIGN_OR_RETURN(const Digest digest, Admitted(call.caller, request.digest()));
  if (request.offset() < 0 || request.offset() > digest.size) {
    return absl::InvalidArgumentError("The offset lies outside the blob.");
  }
  VIX_ASSIGN_OR_RETURN(const bool allowed, MayDownload(call, request, digest));
  if (!allowed) return MissingBlob(digest);

  absl::StatusOr<File> blob = call.backend.cache.blobs().OpenVerified(digest);
  if (blob.ok()) call.backend.cache.Touch(digest);
  if (absl::IsDataLoss(blob.status()) && !request.job_id().empty())
    VIX_RETURN_IF_ERROR(Remake(call, request.job_id(), digest));
  return blob;
}

}  // namespace vix::api

#include "client/fetch.h"

#include "kernel/base/status_macros.h"
#include "proto/files.h"

namespace vix {
namespace {

// Damage that comes back this often is a failing disk.
constexpr int kMostTries = 3;

absl::StatusOr<std::string> Download(Connection& connection, const std::string& job_id, const v1::Digest& digest) {
  v1::DownloadRequest request;
  request.set_job_id(job_id);
  *request.mutable_digest() = digest;
  std::string bytes;
  VIX_RETURN_IF_ERROR(connection.Call([&](Channel& channel) {
    request.set_offset(std::ssize(bytes));
    return channel.Download(request, [&](std::string_view chunk) {
      bytes += chunk;
      return absl::OkStatus();
    });
  }));
  if (DigestOf(bytes) != FromProto(digest)) return absl::DataLossError("An artefact was damaged on its way here.");
  return bytes;
}

absl::StatusOr<Fetched> DownloadAll(Connection& connection, const v1::Job& job, const Outputs& outputs) {
  Fetched fetched;
  VIX_ASSIGN_OR_RETURN(fetched.files, PlanOutputs(outputs, job.outcome().result()));
  for (const OutputFile& file : fetched.files) {
    if (fetched.contents.contains(file.artefact.name())) continue;
    VIX_ASSIGN_OR_RETURN(fetched.contents[file.artefact.name()],
                         Download(connection, job.id(), file.artefact.digest()));
  }
  return fetched;
}

}  // namespace

absl::Status Await(Connection& connection, v1::Job& job, Observer& observer) {
  if (job.has_outcome()) return absl::OkStatus();
  const std::string id = job.id();
  return connection.Call([&](Channel& channel) {
    return channel.WatchJob(id, [&](const v1::Job& snapshot) {
      job = snapshot;
      observer.Changed(job);
    });
  });
}

absl::StatusOr<Fetched> Fetch(Connection& connection, v1::Job& job, const Outputs& outputs, Observer& observer) {
  for (int tries = 1;; ++tries) {
    VIX_RETURN_IF_ERROR(Await(connection, job, observer));
    if (job.state() != v1::JOB_STATE_SUCCEEDED) return Fetched();
    observer.Step("downloading");
    absl::StatusOr<Fetched> fetched = DownloadAll(connection, job, outputs);
    if (!absl::IsDataLoss(fetched.status()) || tries == kMostTries) return fetched;
    observer.Note("A stored artefact was damaged, and is being made again.");
    job.clear_outcome();
  }
}

}  // namespace vix

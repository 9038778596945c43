#include "client/fetch.h"

#include "absl/strings/str_cat.h"
#include "client/in_place.h"
#include "client/leftovers.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"

namespace vix {
namespace {

// Damage that comes back this often is a failing disk.
constexpr int kMostTries = 3;

absl::Status Download(Connection& connection, const std::string& job_id, const v1::Digest& digest, ChunkSink sink) {
  v1::DownloadRequest request;
  request.set_job_id(job_id);
  *request.mutable_digest() = digest;
  if (const std::optional<File> blob = OpenInPlace(connection, FromProto(digest))) {
    VIX_RETURN_IF_ERROR(blob->Read({0, digest.size()}, sink));
    // With no byte left to send, the server still notes the use, and fails if the blob was damaged meanwhile.
    request.set_offset(digest.size());
    return connection.Call([&](Channel& channel) { return channel.Download(request, sink); });
  }
  Hasher hasher;
  VIX_RETURN_IF_ERROR(connection.Call([&](Channel& channel) {
    request.set_offset(hasher.size());
    return channel.Download(request, [&](std::string_view chunk) {
      hasher.Add(chunk);
      return sink(chunk);
    });
  }));
  if (std::move(hasher).Finish() == FromProto(digest)) return absl::OkStatus();
  return absl::DataLossError("An artefact was damaged on its way here.");
}

absl::Status WriteAll(Connection& connection, const std::string& job_id, const std::vector<OutputFile>& files,
                      Replacement& replacement) {
  for (const OutputFile& file : files) {
    if (file.kept) continue;
    absl::Status added = replacement.Add(
        file, [&](ChunkSink sink) { return Download(connection, job_id, file.artefact.digest(), sink); });
    if (added.ok()) continue;
    replacement.Discard();
    return added;
  }
  return replacement.Commit();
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

absl::StatusOr<std::vector<OutputFile>> Fetch(Connection& connection, v1::Job& job, const Outputs& outputs,
                                              Replacement& replacement, Observer& observer,
                                              const FetchOptions& options) {
  for (int tries = 1;; ++tries) {
    VIX_RETURN_IF_ERROR(Await(connection, job, observer));
    if (job.state() != v1::JOB_STATE_SUCCEEDED) return std::vector<OutputFile>();
    observer.Step("downloading");
    VIX_ASSIGN_OR_RETURN(std::vector<OutputFile> files, PlanOutputs(outputs, job.outcome().result()));
    for (OutputFile& file : files) {
      if (options.approve) VIX_RETURN_IF_ERROR(options.approve(file));
      file.kept = options.keep_up_to_date && IsUpToDate(file);
    }
    absl::Status written = WriteAll(connection, job.id(), files, replacement);
    if (written.ok()) {
      for (const std::filesystem::path& path : RemoveLeftovers(files, outputs.inputs))
        observer.Note(absl::StrCat("Removed ", path.native(), ", which an earlier job wrote and this one did not."));
      return files;
    }
    if (!absl::IsDataLoss(written) || tries == kMostTries) return written;
    observer.Note("A stored artefact was evicted or damaged, and is being made again.");
    job.clear_outcome();
  }
}

}  // namespace vix

#include "client/submission.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/files.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// Messages give a file's path as the user typed it, unless it is longer than this.
constexpr size_t kLongestShownPath = 300;
// One round for the source, one to name its dependencies and one to send them; the rest are for damage.
constexpr int kMostRounds = 20;

bool IsInside(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

absl::StatusOr<Submission> Submission::Prepare(v1::JobRequest request) {
  Submission submission;
  std::error_code ignored;  // If the folder can't be resolved, neither can the source be read.
  submission.folder_ = fs::canonical(fs::absolute(request.source().name(), ignored).parent_path(), ignored);
  for (v1::File* file : NamedFiles(request)) {
    const fs::path path = file->name();
    const absl::StatusOr<v1::Digest> digest = submission.Register(path);
    if (!digest.ok()) return absl::InvalidArgumentError(digest.status().message());
    *file->mutable_digest() = *digest;
    file->set_name(ToUtf8(path.native().size() <= kLongestShownPath ? path.native() : path.filename().native()));
  }
  submission.submission_.set_job_id(RandomId());
  *submission.submission_.mutable_request() = std::move(request);
  return submission;
}

absl::StatusOr<v1::Job> Submission::Send(Connection& connection, Observer& observer) {
  bool said_waiting = false;
  for (int round = 0; round < kMostRounds;) {
    observer.Step("submitting");
    VIX_ASSIGN_OR_RETURN(const v1::SubmitResponse response,
                         connection.Call([&](Channel& channel) { return channel.Submit(submission_); }));
    if (response.has_job()) return response.job();
    if (response.needs().worker()) {
      if (!std::exchange(said_waiting, true)) observer.Note("Waiting for a worker to scan the input.");
      continue;
    }
    for (const std::string& name : response.needs().dependencies()) AddDependency(name);
    for (const v1::Digest& digest : response.needs().blobs()) {
      observer.Step("uploading");
      VIX_RETURN_IF_ERROR(connection.Call([&](Channel& channel) { return Upload(channel, digest); }));
    }
    ++round;
  }
  return absl::DataLossError("The server keeps losing the files that it is sent. Its disk may be failing.");
}

void Submission::AddDependency(const std::string& name) {
  v1::JobRequest& request = *submission_.mutable_request();
  v1::Dependency& dependency = *request.add_dependencies();
  dependency.set_name(name);
  const auto leave_out = [&](absl::string_view why) {
    request.add_warnings(
        ToUtf8(absl::StrCat(request.source().name(), " refers to ", name, ", which was left out. ", why)));
  };

  if (name.find('\0') != std::string::npos) return;
  // With links followed, since one inside the folder may lead out of it.
  std::error_code absent;
  const fs::path path = fs::canonical(folder_ / name, absent);
  if (!IsInside(absent ? (folder_ / name).lexically_normal() : path, folder_)) {
    leave_out("Only files inside the model's folder are sent.");
    return;
  }
  if (absent) return;  // The job knows whether it can do without the file, and says so.
  if (const absl::StatusOr<v1::Digest> digest = Register(path); digest.ok()) {
    *dependency.mutable_digest() = *digest;
  } else {
    leave_out(digest.status().message());
  }
}

absl::StatusOr<v1::Digest> Submission::Register(const fs::path& path) {
  VIX_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  VIX_ASSIGN_OR_RETURN(const Digest digest, DigestOf(file));
  paths_.push_back(path);
  path_of_sha256_[digest.sha256] = path;
  return ToProto(digest);
}

absl::Status Submission::Upload(Channel& channel, const v1::Digest& digest) const {
  const auto known = path_of_sha256_.find(digest.sha256());
  if (known == path_of_sha256_.end())
    return absl::InternalError("The server asked for a file that is not in the request.");
  const absl::StatusOr<File> file = File::OpenToRead(known->second);
  absl::Status sent = file.ok() ? channel.Upload(FromProto(digest), *file, 0) : file.status();
  if (file.ok() && !absl::IsDataLoss(sent)) return sent;
  return absl::DataLossError(absl::StrCat(known->second.native(), " changed while it was being sent."));
}

}  // namespace vix

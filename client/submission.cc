#include "client/submission.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/files.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

// Messages give a file's path as the user typed it, unless it is longer than this.
constexpr size_t kLongestShownPath = 300;
// One round for the source, and for each of up to eight scans of each model one to name files and one to send them; the
// rest are for damage.
constexpr int kMostRounds = 40;
// These keep a request inside its limit, whatever a model names.
constexpr int kMostRemarks = 50;
constexpr size_t kLongestRemark = 2000;

}  // namespace

absl::StatusOr<Submission> Submission::Prepare(v1::JobRequest request, Roots roots) {
  Submission submission;
  for (const v1::File* model : ModelsOf(request)) submission.models_.emplace_back(model->name());
  submission.roots_ = std::move(roots);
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
    if (static_cast<size_t>(response.needs().model()) >= models_.size()) {
      return absl::InternalError("The server asked for the files of a model that is not in the request.");
    }
    AddDependencies(response.needs());
    for (const v1::Digest& digest : response.needs().blobs()) {
      observer.Step("uploading");
      VIX_RETURN_IF_ERROR(connection.Call([&](Channel& channel) { return Upload(channel, digest); }));
    }
    ++round;
  }
  return absl::DataLossError("The server keeps losing the files that it is sent. Its disk may be failing.");
}

void Submission::AddDependencies(const v1::SubmitResponse::Needs& needs) {
  Spellings spellings;
  const ReferenceFinder finder(models_[needs.model()], roots_, spellings);
  for (const std::string& name : needs.dependencies()) {
    v1::Dependency& dependency = *submission_.mutable_request()->add_dependencies();
    dependency.set_name(name);
    dependency.set_model(needs.model());
    Reference reference = finder.Find(name);
    if (!reference.left_out.empty()) paths_.push_back(reference.left_out);
    if (!reference.file.empty()) {
      const absl::StatusOr<v1::Digest> digest = Register(reference.file);
      if (digest.ok()) *dependency.mutable_digest() = *digest;
      if (!digest.ok()) reference.remark = absl::StrCat("which was left out. ", digest.status().message());
    }
    // Of a file that is simply missing, the job knows whether it can do without it, and says so.
    if (!reference.remark.empty()) Remark(needs.model(), name, reference.remark);
  }
}

void Submission::Remark(int model, const std::string& name, const std::string& remark) {
  v1::JobRequest& request = *submission_.mutable_request();
  const std::string& shown = ModelsOf(request)[model]->name();
  if (++remarks_ <= kMostRemarks) {
    request.add_warnings(ToUtf8(absl::StrCat(shown, " refers to ", name, ", ", remark).substr(0, kLongestRemark)));
    return;
  }
  if (remarks_ > kMostRemarks + 1) request.mutable_warnings()->RemoveLast();
  request.add_warnings(
      absl::StrCat("More files of ", shown, " that were left out or found elsewhere: ", remarks_ - kMostRemarks, "."));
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

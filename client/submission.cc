#include "client/submission.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/pause.h"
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
constexpr size_t kLongestLabel = 1300;  // Each byte may become three of the 4,096 that are allowed.

constexpr double kBackOffGrowth = 1.5;
constexpr double kLongestBackOffMs = 3000;

// At random, so that clients which were refused together do not return together.
void BackOff(int asked_ms, int refusals, const std::stop_token& stop) {
  const double least =
      std::max<double>(asked_ms, std::min(kLongestBackOffMs, asked_ms * std::pow(kBackOffGrowth, refusals)));
  std::random_device random;
  const std::chrono::duration<double, std::milli> wait(
      std::uniform_real_distribution(least, least * kBackOffGrowth)(random));
  Pause(wait, stop);
}

}  // namespace

std::string LabelFor(const fs::path& output) {
  std::error_code ignored;
  const std::string whole = fs::absolute(output, ignored).lexically_normal();
  return ToUtf8(whole.substr(whole.size() - std::min(whole.size(), kLongestLabel)));
}

absl::StatusOr<Submission> Submission::Prepare(v1::JobRequest request, Roots roots, const Filing& filing,
                                               InputFiles& files) {
  Submission submission(files);
  for (const v1::File* model : ModelsOf(request)) submission.models_.emplace_back(model->name());
  submission.roots_ = std::move(roots);
  for (v1::File* file : NamedFiles(request)) {
    const fs::path path = file->name();
    const absl::StatusOr<v1::Digest> digest = submission.Register(path);
    if (!digest.ok()) return absl::InvalidArgumentError(digest.status().message());
    *file->mutable_digest() = *digest;
    file->set_name(ToUtf8(path.native().size() <= kLongestShownPath ? path.native() : path.filename().native()));
  }
  submission.submission_.set_job_id(filing.id);
  submission.submission_.set_priority(filing.priority);
  submission.submission_.set_batch_id(filing.batch);
  submission.submission_.set_label(filing.label);
  *submission.submission_.mutable_request() = std::move(request);
  return submission;
}

absl::StatusOr<v1::Job> Submission::Send(Connection& connection, Observer& observer, const std::stop_token& stop) {
  bool said_waiting = false;
  int refusals = 0;
  for (int round = 0; round < kMostRounds;) {
    if (stop.stop_requested()) return absl::CancelledError("The job was not submitted.");
    observer.Step("submitting");
    VIX_ASSIGN_OR_RETURN(const v1::SubmitResponse response,
                         connection.Call([&](Channel& channel) { return channel.Submit(submission_); }));
    if (response.has_job()) return response.job();
    if (response.needs().retry_after_ms() > 0) {
      if (refusals == 0) observer.Note("The server's queue is full. Waiting for room.");
      BackOff(response.needs().retry_after_ms(), refusals++, stop);
      continue;
    }
    if (response.needs().worker()) {
      if (!std::exchange(said_waiting, true))
        observer.Note("Waiting for a worker to scan the input. A server with --scanner needs none for that.");
      continue;
    }
    if (static_cast<size_t>(response.needs().model()) >= models_.size()) {
      return absl::InternalError("The server asked for the files of a model that is not in the request.");
    }
    AddDependencies(response.needs());
    for (const v1::Digest& digest : response.needs().blobs()) {
      observer.Step("uploading");
      VIX_RETURN_IF_ERROR(Upload(connection, digest));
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
  VIX_ASSIGN_OR_RETURN(const Digest digest, files_->DigestAt(path));
  paths_.push_back(path);
  path_of_sha256_[digest.sha256] = path;
  return ToProto(digest);
}

absl::Status Submission::Upload(Connection& connection, const v1::Digest& digest) const {
  const auto known = path_of_sha256_.find(digest.sha256());
  if (known == path_of_sha256_.end())
    return absl::InternalError("The server asked for a file that is not in the request.");
  return files_->Upload(connection, FromProto(digest), known->second);
}

}  // namespace vix

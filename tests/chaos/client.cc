#include "tests/chaos/client.h"

#include <algorithm>
#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"

namespace vix::chaos {
namespace {

constexpr std::chrono::milliseconds kRetryPause(20);

void See(Submission& submission, const v1::Job& job, bool announced = false) {
  submission.sightings.push_back({job, announced, submission.failed_downloads});
  submission.sightings.back().job.clear_request();
}

const v1::Job& Latest(const Submission& submission) { return submission.sightings.back().job; }

}  // namespace

const Group* Agenda::Take() {
  const std::lock_guard lock(mutex_);
  if (groups_.empty() || abandoned_) return nullptr;
  const Group* group = &groups_.front();
  groups_ = groups_.subspan(1);
  for (const PlannedJob& job : group->jobs) in_flight_.insert(&job);
  return group;
}

void Agenda::Finish(const PlannedJob& job) {
  const std::lock_guard lock(mutex_);
  in_flight_.erase(&job);
  ++finished_;
}

std::set<std::string> Agenda::BlobsInUse() {
  const std::lock_guard lock(mutex_);
  std::set<std::string> blobs;
  for (const PlannedJob* job : in_flight_) {
    for (const Digest& input : job->recipe.inputs) blobs.insert(input.sha256);
    for (const auto& [name, artefact] : job->recipe.artefacts) blobs.insert(artefact.sha256);
  }
  return blobs;
}

void Client::Run() {
  while (const Group* group = agenda_.Take()) RunGroup(*group);
}

void Client::AddTo(History& history) const {
  history.submissions.insert(history.submissions.end(), submissions_.begin(), submissions_.end());
  history.refusals.insert(history.refusals.end(), refusals_.begin(), refusals_.end());
}

void Client::RunGroup(const Group& group) {
  if (!group.batch_id.empty()) {
    v1::CreateBatchRequest batch;
    batch.set_id(group.batch_id);
    batch.set_size(std::ssize(group.jobs));
    Persist("CreateBatch " + batch.id(), [&] { return server_->CreateBatch(batch).status(); }).IgnoreError();
  }
  std::vector<Submission> members;
  for (const PlannedJob& job : group.jobs) {
    absl::StatusOr<Submission> accepted = Submit(job, group.batch_id, 1);
    if (!accepted.ok()) {
      agenda_.Finish(job);
      continue;
    }
    members.push_back(*std::move(accepted));
    if (job.cancel) Cancel(members.back());
  }
  if (!group.batch_id.empty()) FollowBatch(group.batch_id, members);
  for (const Submission& member : members) {
    Settle(member);
    agenda_.Finish(*member.plan);
  }
}

absl::StatusOr<Submission> Client::Submit(const PlannedJob& job, const std::string& batch_id, int round) {
  Submission submission = {.id = absl::StrCat(job.name, "-", round), .plan = &job, .batch_id = batch_id};
  v1::SubmitRequest request = harness::RequestFor(*job.recipe.model);
  request.set_job_id(submission.id);
  request.set_batch_id(batch_id);
  request.set_priority(job.priority);
  request.mutable_request()->set_formats(0, job.recipe.format);
  request.mutable_request()->mutable_settings()->mutable_retopo()->mutable_remesh()->set_quads(job.recipe.quads);
  VIX_RETURN_IF_ERROR(Persist("Submit " + submission.id, [&]() -> absl::Status {
    VIX_ASSIGN_OR_RETURN(const v1::Job accepted, harness::SubmitModel(*server_, request, *job.recipe.model));
    See(submission, accepted);
    return absl::OkStatus();
  }));
  return submission;
}

void Client::Cancel(Submission& submission) {
  Persist("CancelJob " + submission.id, [&]() -> absl::Status {
    VIX_ASSIGN_OR_RETURN(const v1::Job job, server_->CancelJob(submission.id));
    See(submission, job);
    return absl::OkStatus();
  }).IgnoreError();
}

void Client::FollowBatch(const std::string& id, std::span<Submission> members) {
  v1::WatchBatchRequest request;
  request.set_id(id);
  std::set<std::string> ended;
  const auto take = [&](const v1::BatchNews& news) {
    for (const v1::Job& job : news.ended()) {
      const auto member = std::ranges::find(members, job.id(), &Submission::id);
      if (member != members.end()) See(*member, job, /*announced=*/true);
      ended.insert(job.id());
    }
    request.set_cursor(news.cursor());
    return ended.size() < members.size();
  };
  Persist("WatchBatch " + id, [&] { return server_->WatchBatch(v1::WatchBatchRequest(request), take); }).IgnoreError();
}

void Client::Settle(Submission submission) {
  for (int round = 2; Follow(submission).ok(); ++round) {
    if (!Latest(submission).outcome().error().retryable()) break;
    std::this_thread::sleep_for(kRetryPause);
    absl::StatusOr<Submission> again = Submit(*submission.plan, submission.batch_id, round);
    if (!again.ok()) break;
    submission.superseded = true;
    submissions_.push_back(std::exchange(submission, *std::move(again)));
  }
  submissions_.push_back(std::move(submission));
}

absl::Status Client::Follow(Submission& submission) {
  while (true) {
    VIX_RETURN_IF_ERROR(Persist("WatchJob " + submission.id, [&] {
      return server_->WatchJob(submission.id, [&](const v1::Job& job) { See(submission, job); });
    }));
    absl::Status fetched = Fetch(submission);
    if (!absl::IsDataLoss(fetched) || agenda_.abandoned()) return fetched;
  }
}

absl::Status Client::Fetch(Submission& submission) {
  for (const v1::Artefact& artefact : Latest(submission).outcome().result().artefacts()) {
    const Digest promised = FromProto(artefact.digest());
    bool lost = false;
    VIX_RETURN_IF_ERROR(Persist("Download for " + submission.id, [&] {
      const absl::StatusOr<std::string> bytes = harness::DownloadArtefact(*server_, submission.id, artefact);
      submission.failed_downloads += !bytes.ok();
      if (bytes.ok()) submission.downloads[artefact.name()] = DigestOf(*bytes);
      // A blob may be damaged after the server has checked it, so a client checks it too.
      lost = bytes.ok() ? submission.downloads[artefact.name()] != promised : absl::IsDataLoss(bytes.status());
      return lost ? absl::OkStatus() : bytes.status();
    }));
    if (!lost) continue;
    submission.lost_artefacts.push_back(promised);
    return absl::DataLossError(artefact.name());
  }
  return absl::OkStatus();
}

absl::Status Client::Persist(const std::string& what, absl::FunctionRef<absl::Status()> call) {
  while (!agenda_.abandoned()) {
    if (!server_) server_ = Channel::Open(address_, {.client = name_}).value();
    const Clock::time_point start = Clock::now();
    absl::Status status = call();
    if (status.ok()) return status;
    if (absl::IsUnavailable(status)) {
      server_.reset();
    } else {
      refusals_.push_back({what, status, {start, Clock::now()}});
      if (!absl::IsResourceExhausted(status)) return status;
    }
    std::this_thread::sleep_for(kRetryPause);
  }
  refusals_.push_back({what, absl::DeadlineExceededError("It was still waiting when the farm stalled.")});
  return refusals_.back().status;
}

}  // namespace vix::chaos

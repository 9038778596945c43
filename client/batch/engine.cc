#include "client/batch/engine.h"

#include <atomic>
#include <set>
#include <thread>

#include "client/batch/board.h"
#include "client/batch/claims.h"
#include "client/fetch.h"
#include "client/submission.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kShowInterval(100);
constexpr std::chrono::seconds kAuditInterval(1);
// Sending a job anew mends an input that the server lost. Damage that outlasts this is a failing disk.
constexpr int kMostSendings = 3;

// Thousands of jobs would say the same, and the batch has a display of its own.
class NotesOnce final : public Observer {
 public:
  explicit NotesOnce(Observer& observer) : observer_(observer) {}

  void Note(const std::string& text) override {
    const std::lock_guard lock(mutex_);
    if (said_.insert(text).second) observer_.Note(text);
  }
  void Step(const std::string& /*name*/) override {}
  void Changed(const v1::Job& /*job*/) override {}

 private:
  Observer& observer_;
  std::mutex mutex_;
  std::set<std::string> said_;
};

// Whether every other job would fail in the same way.
bool EndsBatch(const absl::Status& status) {
  const v1::ErrorCode code = ToError(status).code();
  return code == v1::ERROR_CODE_SERVER_UNAVAILABLE || code == v1::ERROR_CODE_NOT_ALLOWED;
}

void MarkFailed(v1::Job& job, const v1::Error& error) {
  job.set_state(error.code() == v1::ERROR_CODE_CANCELLED ? v1::JOB_STATE_CANCELLED : v1::JOB_STATE_FAILED);
  job.clear_progress();
  *job.mutable_outcome()->mutable_error() = error;
}

class Engine {
 public:
  Engine(const BatchWork& work, Connection& connection, Observer& observer, BatchObserver& batch_observer)
      : work_(work),
        connection_(connection),
        notes_(observer),
        batch_observer_(batch_observer),
        board_(work.id, work.jobs.size()),
        claims_(work.jobs),
        found_(work.jobs.size()) {}

  absl::Status Run(std::span<Replacement> replacements) {
    const bool sends = work_.mode != BatchMode::kCollect;
    const bool writes = work_.mode != BatchMode::kDetach;
    if (sends) unsent_ = work_.jobs.size();
    if (!sends) board_.AwaitAll();
    std::vector<std::jthread> threads;
    for (size_t i = 0; i < replacements.size(); ++i) {
      Replacement& own = replacements[i];
      if (sends && i < kBatchSenders) {
        if (i < work_.jobs.size()) threads.emplace_back([this, &own] { SendEach(own); });
      } else if (writes) {
        threads.emplace_back([this, &own] { WriteEach(own); });
      }
    }
    if (writes) threads.emplace_back([this] { Listen(); });
    for (Clock::time_point audited = Clock::now(); !board_.WaitUntilOver(kShowInterval);) {
      if (const Clock::time_point heard = Show(); Clock::now() - std::max(heard, audited) < kAuditInterval || !writes)
        continue;
      if (const absl::Status status = Audit(); !status.ok()) board_.Fail(status);
      audited = Clock::now();
    }
    threads.clear();
    return board_.failure();
  }

 private:
  // What sending a job brought to light. It belongs to the thread that has the job.
  struct Found {
    std::vector<std::filesystem::path> inputs;
    std::vector<std::string> references;
  };

  void SendEach(Replacement& replacement) {
    for (size_t index = next_++; index < work_.jobs.size() && !board_.over().stop_requested(); index = next_++) {
      Send(index, replacement);
      --unsent_;
    }
  }

  void WriteEach(Replacement& replacement) {
    while (std::optional<BatchBoard::Ended> ended = board_.Take())
      Deliver(ended->index, std::move(ended->job), replacement);
  }

  // A sender writes a cache hit's result itself, which keeps it from running ahead of the disk.
  void Send(size_t index, Replacement& replacement) {
    absl::StatusOr<v1::Job> job = Offer(index, board_.BeginSending(index));
    if (!job.ok()) return End(index, {}, job.status(), replacement);
    if (work_.mode == BatchMode::kDetach) return End(index, {.job = *std::move(job)}, absl::OkStatus(), replacement);
    if (board_.EndSending(index, *job)) Deliver(index, *std::move(job), replacement);
  }

  absl::StatusOr<v1::Job> Offer(size_t index, const std::string& id) {
    const PlannedJob& planned = work_.jobs[index];
    VIX_RETURN_IF_ERROR(planned.fault);
    if (cancelled_) return Failure(v1::ERROR_CODE_CANCELLED, "The batch was cancelled.");
    const auto& formats = planned.request.formats();
    VIX_RETURN_IF_ERROR(CheckOutputs(planned.outputs, {formats.begin(), formats.end()}));
    const Filing filing = {
        .id = id, .priority = planned.priority, .batch = work_.id, .label = LabelFor(planned.outputs.models.front())};
    VIX_ASSIGN_OR_RETURN(Submission submission, Submission::Prepare(planned.request, work_.roots, filing, files_));
    absl::StatusOr<v1::Job> job = submission.Send(connection_, notes_, board_.over());
    Found& found = found_[index] = {.inputs = submission.paths()};
    for (const v1::Dependency& each : submission.request().dependencies()) found.references.push_back(each.name());
    return job;
  }

  void Deliver(size_t index, v1::Job job, Replacement& replacement) {
    Outputs outputs = work_.jobs[index].outputs;
    if (work_.mode == BatchMode::kCollect && job.state() == v1::JOB_STATE_SUCCEEDED) {
      v1::JobRequest here = job.request();
      here.mutable_source()->set_name(work_.jobs[index].request.source().name());
      found_[index].inputs = FindInputs(outputs, here);
    }
    outputs.inputs.insert(outputs.inputs.end(), found_[index].inputs.begin(), found_[index].inputs.end());
    const FetchOptions options = {.keep_up_to_date = true,
                                  .approve = [&](const OutputFile& file) { return claims_.Claim(index, file); }};
    absl::StatusOr<std::vector<OutputFile>> files = Fetch(connection_, job, outputs, replacement, notes_, options);
    JobEnd end = {.job = std::move(job)};
    if (files.ok()) end.files = std::move(*files);
    End(index, std::move(end), files.status(), replacement);
  }

  // `status` is of the client's own part in the job.
  void End(size_t index, JobEnd end, const absl::Status& status, Replacement& replacement) {
    if (!status.ok() && (EndsBatch(status) || board_.over().stop_requested())) return board_.Fail(status);
    if (!status.ok()) MarkFailed(end.job, ToError(status));
    const bool is_lost = end.job.outcome().error().code() == v1::ERROR_CODE_DATA_LOST;
    const bool never_ran = work_.is_retry && end.job.key().empty() && board_.SendingsOf(index) == 0 && !cancelled_;
    if ((is_lost || never_ran) && work_.jobs[index].request.has_settings() &&
        board_.SendingsOf(index) < kMostSendings) {
      board_.Supersede(index, end.job.id());
      // The batch would otherwise count the job twice, and once as failed.
      const auto forget = [&](Channel& channel) { return channel.DeleteJob(end.job.id()); };
      if (!end.job.id().empty()) connection_.Call(forget).IgnoreError();
      return Send(index, replacement);
    }
    if (!end.job.has_request()) *end.job.mutable_request() = work_.jobs[index].request;
    end.references = std::exchange(found_[index], {}).references;
    std::unique_lock lock(mutex_);
    batch_observer_.Ended(index, std::move(end));
    lock.unlock();
    board_.Finish(index);
  }

  void Listen() {
    const auto see = [&](const v1::BatchNews& news) {
      for (const v1::Job& job : news.ended()) board_.Hear(job);
      cancelled_ = news.batch().stopped();
      const std::lock_guard lock(mutex_);
      *news_.mutable_batch() = news.batch();
      *news_.mutable_running() = news.running();
      news_.set_waiting(news.waiting());
      heard_at_ = Clock::now();
      return true;
    };
    board_.Fail(FollowBatch(connection_, work_.id, see, board_.over()));
  }

  // Returns when the last news came.
  Clock::time_point Show() {
    const std::lock_guard lock(mutex_);
    batch_observer_.Advanced(news_, unsent_);
    return heard_at_;
  }

  // No news ever comes of a job that was deleted, or never sent. Once the server has nothing left to do, it is asked.
  absl::Status Audit() {
    VIX_ASSIGN_OR_RETURN(const v1::Batch batch,
                         connection_.Call([&](Channel& channel) { return channel.GetBatch(work_.id); }));
    if (batch.queued() + batch.running() > 0) return absl::OkStatus();
    for (const std::string& id : board_.Awaited()) {
      absl::StatusOr<v1::Job> job = connection_.Call([&](Channel& channel) { return channel.GetJob(id); });
      if (absl::IsNotFound(job.status())) {
        job.emplace().set_id(id);
        MarkFailed(*job, MakeError(v1::ERROR_CODE_NOT_FOUND,
                                   "The job was never submitted, or has been deleted. Run the batch again."));
      }
      VIX_RETURN_IF_ERROR(job.status());
      board_.Hear(*job);
    }
    return absl::OkStatus();
  }

  const BatchWork& work_;
  Connection& connection_;
  NotesOnce notes_;
  BatchObserver& batch_observer_;

  BatchBoard board_;
  PathClaims claims_;
  InputFiles files_;
  std::vector<Found> found_;
  std::atomic<size_t> next_ = 0;
  std::atomic<size_t> unsent_ = 0;
  std::atomic<bool> cancelled_ = false;

  std::mutex mutex_;  // Guards batch_observer_ and what follows.
  v1::BatchNews news_;
  Clock::time_point heard_at_;
};

}  // namespace

absl::Status RunBatch(const BatchWork& work, Connection& connection,
                      std::span<Replacement, kBatchSenders + kBatchWriters> replacements, Observer& observer,
                      BatchObserver& batch_observer) {
  return work.jobs.empty() ? absl::OkStatus() : Engine(work, connection, observer, batch_observer).Run(replacements);
}

absl::Status FollowBatch(Connection& connection, const std::string& id,
                         absl::FunctionRef<bool(const v1::BatchNews&)> see, const std::stop_token& stop) {
  v1::WatchBatchRequest request;
  request.set_id(id);
  bool wanted = true;
  const auto follow = [&](Channel& channel) {
    bool heard = false;
    const auto hear = [&](const v1::BatchNews& news) {
      heard = true;
      request.set_cursor(news.cursor());
      return wanted = see(news);
    };
    const absl::Status ended = channel.WatchBatch(request, hear, stop);
    // A stream that brought news did not bring the server down, so it does not count among the connection's tries.
    return stop.stop_requested() || (heard && absl::IsUnavailable(ended)) ? absl::OkStatus() : ended;
  };
  while (wanted && !stop.stop_requested()) VIX_RETURN_IF_ERROR(connection.Call(follow));
  return absl::OkStatus();
}

}  // namespace vix

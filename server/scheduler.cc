#include "server/scheduler.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "proto/errors.h"
#include "proto/json/names.h"
#include "server/job_rows.h"
#include "server/queue/waiting.h"
#include "server/request.h"
#include "server/task.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kWaitForScanner(2);
// Why a job waits can change while the job does not.
constexpr std::chrono::seconds kReasonCheckInterval(1);
// A change that the job's end follows within this time is not worth a snapshot of its own.
constexpr std::chrono::milliseconds kNewsGathering(20);
constexpr int kJobsPerRecoveryStep = 1000;
// Past the limit, a flow of jobs is let in while it has less than this part of the limit; at twice the limit, none is.
constexpr int64_t kLimitPerSmallFlow = 100;

absl::Status Await(std::condition_variable& signal, std::unique_lock<std::mutex>& lock, absl::FunctionRef<bool()> ready,
                   CallerWaits waits) {
  while (!ready()) {
    lock.unlock();
    const bool wanted = waits();
    lock.lock();
    if (!wanted) return absl::UnavailableError("The call was cut off.");
    signal.wait_for(lock, kCallerCheckInterval, ready);
  }
  return absl::OkStatus();
}

// Another build may have accepted the job, with other settings than this one has.
absl::StatusOr<v1::Task> TaskInThisBuild(const v1::Job& job) {
  VIX_ASSIGN_OR_RETURN(const v1::JobRequest request, CompleteRequest(job.request()));
  return JobTask(request);
}

}  // namespace

absl::Status Scheduler::Recover() {
  const std::lock_guard lock(mutex_);
  VIX_RETURN_IF_ERROR(RestoreHolds());
  for (int64_t after = 0;;) {
    VIX_ASSIGN_OR_RETURN(const std::vector<JobRow> rows,
                         ledger_.index().Lock().jobs().UnfinishedAfter(after, kJobsPerRecoveryStep));
    if (rows.empty()) break;
    VIX_RETURN_IF_ERROR(Resume(rows));
    after = rows.back().number;
  }
  if (!queue_.IsEmpty()) LogInfo("jobs resumed", {{"jobs", queue_.claims().waiting()}});
  return absl::OkStatus();
}

absl::StatusOr<std::optional<v1::Outcome>> Scheduler::Scan(const v1::JobRequest& request, CallerWaits waits) {
  const v1::Task task = ScanTask(request);
  const std::string key = KeyOf(task);
  VIX_ASSIGN_OR_RETURN(std::optional<v1::Outcome> cached, ledger_.FindResult(key));
  if (cached) return cached;

  std::unique_lock lock(mutex_);
  const std::shared_ptr<Execution> scan = queue_.AddScan(key, task).shared_from_this();
  Assign();
  const Clock::time_point give_up = Clock::now() + kWaitForScanner;
  const auto settled = [&] { return scan->scan_outcome || (scan->attendee == nullptr && Clock::now() > give_up); };
  VIX_RETURN_IF_ERROR(Await(scan->changed, lock, settled, waits));
  return scan->scan_outcome ? std::optional(*scan->scan_outcome) : std::nullopt;
}

bool Scheduler::HasRoomFor(const v1::Job& job) {
  const std::lock_guard lock(mutex_);
  const FairQueue& claims = queue_.claims();
  if (claims.waiting() < limits_.queued_jobs) return true;
  const int64_t own = claims.CountLike({.client = job.client(), .batch = job.batch_id(), .priority = job.priority()});
  return own < std::max<int64_t>(1, limits_.queued_jobs / kLimitPerSmallFlow) &&
         claims.waiting() < 2 * limits_.queued_jobs;
}

absl::Status Scheduler::Accept(v1::Job& job) {
  turnstile_.NoteClient();
  if (!job.has_outcome()) return Enqueue(job);
  // It is nothing to the queue, so it is recorded without the lock.
  VIX_RETURN_IF_ERROR(Record(job));
  RestoreNames(job);
  MarkBusy();
  return absl::OkStatus();
}

absl::Status Scheduler::Enqueue(v1::Job& job) {
  const v1::Task task = JobTask(job.request());
  const std::lock_guard lock(mutex_);
  last_busy_ = Clock::now();
  if (!job.request().run().no_cache()) {
    VIX_ASSIGN_OR_RETURN(const std::optional<v1::Outcome> cached, ledger_.FindResult(job.key()));
    if (cached) EndAsHit(job, *cached);
  }
  VIX_RETURN_IF_ERROR(Record(job));
  if (!job.has_outcome()) {
    queue_.AddJob(job, task);
    Assign();
  }
  AddLiveState(job);
  return absl::OkStatus();
}

absl::Status Scheduler::Record(v1::Job& job) {
  VIX_RETURN_IF_ERROR(ledger_.Add(job));
  const std::string kind = KindName(job);
  metrics_.Accepted(kind, job.cached());
  LogInfo("job accepted", {{"job", job.id()},
                           {"client", job.client()},
                           {"kind", kind},
                           {"batch", job.batch_id()},
                           {"cached", job.cached() ? "true" : "false"}});
  if (job.cached()) metrics_.Ended(kind, job.outcome());
  if (job.outcome().has_error()) Count(job.id(), kind, job.outcome());
  if (job.has_outcome()) *job.mutable_end_time() = job.create_time();
  return absl::OkStatus();
}

absl::Status Scheduler::Cancel(std::span<const std::string> ids) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> live;
  std::ranges::copy_if(ids, std::back_inserter(live),
                       [&](const std::string& id) { return queue_.FindJob(id) != nullptr; });
  if (live.empty()) return absl::OkStatus();
  const v1::Outcome cancelled = FailedOutcome(MakeError(v1::ERROR_CODE_CANCELLED, "The job was cancelled."));
  VIX_RETURN_IF_ERROR(ledger_.Finish(live, "", cancelled));
  for (const std::string& id : live) {
    Count(id, queue_.FindJob(id)->kind, cancelled);
    queue_.RemoveJob(id);
  }
  Assign();
  return absl::OkStatus();
}

absl::Status Scheduler::Reopen(const std::string& id, const std::string& why,
                               absl::FunctionRef<bool(const v1::Job&)> is_due) {
  const std::lock_guard lock(mutex_);
  VIX_ASSIGN_OR_RETURN(v1::Job job, ledger_.Find(id));
  if (!job.has_outcome() || job.key().empty() || !is_due(job)) return absl::OkStatus();
  const std::string cause = absl::StrCat("It had ended with ", CodeName(job.outcome()), ". ", why);
  const auto fail = [&](const v1::Error& error) {
    ledger_.Note({&id, 1}, cause).IgnoreError();
    return ledger_.Finish({&id, 1}, "", FailedOutcome(error));
  };
  const absl::StatusOr<v1::Task> task = TaskInThisBuild(job);
  if (!task.ok()) return fail(ToError(task.status()));

  job.set_key(KeyOf(*task));
  job.set_attempts(0);
  const absl::Status reopened = ledger_.Reopen(job, cause);
  if (absl::IsAborted(reopened)) {
    return fail(MakeError(v1::ERROR_CODE_DATA_LOST,
                          "The job would have to run again, and its input has left the cache. Submit it again."));
  }
  VIX_RETURN_IF_ERROR(reopened);
  LogInfo("job reopened", {{"job", id}, {"cause", why}});
  queue_.AddJob(job, *task);
  Assign();
  return absl::OkStatus();
}

absl::StatusOr<v1::Job> Scheduler::Get(const std::string& id) {
  const std::lock_guard lock(mutex_);
  return Snapshot(id);
}

void Scheduler::AddLiveState(std::span<v1::Job> jobs) {
  const std::lock_guard lock(mutex_);
  for (v1::Job& job : jobs) AddLiveState(job);
}

absl::Status Scheduler::Watch(const std::string& id, absl::FunctionRef<void(const v1::Job&)> send, CallerWaits waits) {
  std::unique_lock lock(mutex_);
  while (true) {
    VIX_ASSIGN_OR_RETURN(const v1::Job job, Snapshot(id));
    Execution* const live = queue_.FindJob(id);
    const std::shared_ptr<Execution> execution = live == nullptr ? nullptr : live->shared_from_this();
    const int seen = execution ? execution->version : 0;
    lock.unlock();
    send(job);
    if (!execution) return absl::OkStatus();
    lock.lock();
    Clock::time_point next_check = Clock::now() + kReasonCheckInterval;
    const auto has_news = [&] {
      if (execution->version != seen) return true;
      if (job.waiting().empty() || Clock::now() < next_check) return false;
      next_check = Clock::now() + kReasonCheckInterval;
      return WhyWaits(execution->demand) != job.waiting();
    };
    VIX_RETURN_IF_ERROR(Await(execution->changed, lock, has_news, waits));
    execution->changed.wait_for(lock, kNewsGathering, [&] { return queue_.FindJob(id) != execution.get(); });
  }
}

std::vector<std::string> Scheduler::RunningJobs(const std::string& batch) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> ids;
  for (const auto& [lease, execution] : queue_.leases()) {
    for (const auto& [id, claim] : execution->jobs) {
      if (batch.empty() || claim.batch == batch) ids.push_back(id);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

std::string Scheduler::WhyJobsWait() {
  const std::lock_guard lock(mutex_);
  return WhyWaits({.memory_bytes = queue_.claims().LargestMemoryDemand()});
}

void Scheduler::Drain() {
  const std::lock_guard lock(mutex_);
  draining_ = true;
}

bool Scheduler::IsDrained() {
  const std::lock_guard lock(mutex_);
  return draining_ && queue_.leases().empty();
}

void Scheduler::MarkBusy() {
  const std::lock_guard lock(mutex_);
  last_busy_ = Clock::now();
}

Clock::duration Scheduler::IdleTime() {
  const std::lock_guard lock(mutex_);
  if (!queue_.IsEmpty()) last_busy_ = Clock::now();
  return Clock::now() - last_busy_;
}

absl::StatusOr<v1::Job> Scheduler::Snapshot(const std::string& id) {
  VIX_ASSIGN_OR_RETURN(v1::Job job, ledger_.Find(id));
  AddLiveState(job);
  return job;
}

void Scheduler::AddLiveState(v1::Job& job) const {
  if (const auto failed = unrecorded_.find(job.id()); failed != unrecorded_.end()) End(job, failed->second);
  if (const Execution* execution = job.has_outcome() ? nullptr : queue_.FindJob(job.id())) {
    if (execution->attendee == nullptr) {
      job.set_state(v1::JOB_STATE_QUEUED);
      job.set_waiting(WhyWaits(execution->demand));
    } else {
      job.set_state(v1::JOB_STATE_RUNNING);
      job.set_worker(execution->attendee->worker.name());
      *job.mutable_progress() = execution->progress;
    }
  }
  RestoreNames(job);
}

std::string Scheduler::WhyWaits(const Demand& demand) const {
  if (draining_) return "The server is stopping. The next one will go on with the queue.";
  return paused_ ? "The queue is paused." : WhyWaiting(queue_, demand);
}

absl::Status Scheduler::Resume(const std::vector<JobRow>& rows) {
  std::vector<v1::Job> rekeyed;
  for (const JobRow& row : rows) {
    v1::Job job = ToJob(row);
    const absl::StatusOr<v1::Task> task = TaskInThisBuild(job);
    if (!task.ok()) {
      VIX_RETURN_IF_ERROR(ledger_.Finish({&job.id(), 1}, "", FailedOutcome(ToError(task.status()))));
      continue;
    }
    job.set_key(KeyOf(*task));
    if (job.key() != row.key) rekeyed.push_back(job);
    queue_.AddJob(job, *task);
    Execution& execution = *queue_.FindJob(job.id());
    if (execution.attempts >= kMaxAttempts) Finish(execution, TooManyAttempts());
  }
  return rekeyed.empty() ? absl::OkStatus() : ledger_.Rekey(rekeyed);
}

v1::Outcome Scheduler::TooManyAttempts() {
  return FailedOutcome(MakeError(v1::ERROR_CODE_WORKER_LOST, absl::StrCat("The job was started ", kMaxAttempts,
                                                                          " times, and lost its worker each time.")));
}

void Scheduler::Finish(Execution& execution, const v1::Outcome& outcome) {
  const std::vector<std::string> ids = execution.JobIds();
  absl::Status recorded;
  if (execution.lane() == kJobLane) {
    recorded = ledger_.Finish(ids, execution.key, outcome);
  } else if (outcome.has_result()) {
    recorded = ledger_.CacheScan(execution.key, execution.Task().request(), outcome.result());
  }
  const v1::Outcome told = recorded.ok() ? outcome : FailedOutcome(ToError(recorded));
  if (execution.lane() == kScanLane) execution.scan_outcome = std::make_unique<v1::Outcome>(told);
  for (const std::string& id : ids) {
    Count(id, execution.kind, told);
    if (!recorded.ok()) unrecorded_[id] = told;
  }
  last_busy_ = Clock::now();
  queue_.Remove(execution);
}

void Scheduler::Count(const std::string& id, const std::string& kind, const v1::Outcome& outcome) {
  metrics_.Ended(kind, outcome);
  LogInfo("job ended", {{"job", id}, {"code", CodeName(outcome)}});
}

}  // namespace vix

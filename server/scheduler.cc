#include "server/scheduler.h"

#include <google/protobuf/util/message_differencer.h>
#include <google/protobuf/util/time_util.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "server/request.h"
#include "server/task.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;
using google::protobuf::util::MessageDifferencer;
using google::protobuf::util::TimeUtil;

// gRPC's blocking interface can't wake a call whose caller has gone, so each wait looks this often.
constexpr std::chrono::milliseconds kCallerCheckInterval(100);
constexpr std::chrono::seconds kWaitForScanner(2);

absl::Status Await(std::condition_variable& signal, std::unique_lock<std::mutex>& lock, absl::FunctionRef<bool()> ready,
                   Scheduler::CallerWaits waits) {
  while (waits()) {
    if (signal.wait_for(lock, kCallerCheckInterval, ready)) return absl::OkStatus();
  }
  return absl::UnavailableError("The call was cut off.");
}

v1::Outcome TooManyAttempts() {
  return FailedOutcome(MakeError(
      v1::ERROR_CODE_WORKER_LOST,
      absl::StrCat("The job was started ", Scheduler::kMaxAttempts, " times, and lost its worker each time.")));
}

void LogEnd(const std::string& id, const v1::Outcome& outcome) {
  spdlog::info("job {}: {}", id, outcome.has_result() ? "succeeded" : v1::ErrorCode_Name(outcome.error().code()));
}

}  // namespace

absl::Status Scheduler::Recover() {
  const std::lock_guard lock(mutex_);
  VIX_ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs, ledger_.Unfinished());
  for (const v1::Job& job : jobs) VIX_RETURN_IF_ERROR(Resume(job));
  if (!jobs.empty()) spdlog::info("resumed {} unfinished jobs", jobs.size());
  return absl::OkStatus();
}

absl::StatusOr<std::optional<v1::Outcome>> Scheduler::Scan(const v1::JobRequest& request, CallerWaits waits) {
  const v1::Task task = ScanTask(request);
  std::unique_lock lock(mutex_);
  VIX_ASSIGN_OR_RETURN(std::optional<v1::Outcome> cached, ledger_.FindResult(KeyOf(task)));
  if (cached) return cached;

  const std::shared_ptr<Execution> scan = queue_.Join(task);
  Assign();
  const Clock::time_point give_up = Clock::now() + kWaitForScanner;
  const auto settled = [&] { return scan->outcome || (scan->attendee == nullptr && Clock::now() > give_up); };
  VIX_RETURN_IF_ERROR(Await(scan->changed, lock, settled, waits));
  return scan->outcome;
}

absl::StatusOr<v1::Job> Scheduler::Accept(const std::string& id, const v1::JobRequest& request,
                                          const std::optional<v1::Outcome>& failure) {
  const v1::Task task = JobTask(request);
  v1::Job job;
  job.set_id(id);
  *job.mutable_request() = request;
  *job.mutable_create_time() = TimeUtil::GetCurrentTime();
  if (!failure) job.set_key(KeyOf(task));

  const std::lock_guard lock(mutex_);
  last_busy_ = Clock::now();
  if (absl::StatusOr<v1::Job> earlier = Snapshot(id); !absl::IsNotFound(earlier.status())) {
    if (!earlier.ok() || MessageDifferencer::Equals(earlier->request(), request)) return earlier;
    return absl::AlreadyExistsError(absl::StrCat("Another request has the id '", id, "'."));
  }

  std::optional<v1::Outcome> outcome = failure;
  if (!failure && !request.run().no_cache()) {
    VIX_ASSIGN_OR_RETURN(outcome, ledger_.FindResult(job.key()));
    job.set_cached(outcome.has_value());
  }
  if (outcome) End(job, *outcome);
  VIX_RETURN_IF_ERROR(ledger_.Add(job));
  spdlog::info("job {}: accepted{}", id, job.cached() ? ", from the cache" : "");
  if (!outcome) Enqueue(job, task);
  return Snapshot(id);
}

absl::StatusOr<v1::Job> Scheduler::Get(const std::string& id) {
  const std::lock_guard lock(mutex_);
  return Snapshot(id);
}

absl::StatusOr<v1::ListJobsResponse> Scheduler::List(const v1::ListJobsRequest& request) {
  const std::lock_guard lock(mutex_);
  VIX_ASSIGN_OR_RETURN(v1::ListJobsResponse page, ledger_.List(request));
  for (v1::Job& job : *page.mutable_jobs()) AddLiveState(job);
  return page;
}

absl::Status Scheduler::Watch(const std::string& id, absl::FunctionRef<void(const v1::Job&)> send, CallerWaits waits) {
  std::unique_lock lock(mutex_);
  while (true) {
    VIX_ASSIGN_OR_RETURN(const v1::Job job, Snapshot(id));
    const auto live = execution_of_job_.find(id);
    const std::shared_ptr<Execution> execution = live == execution_of_job_.end() ? nullptr : live->second;
    const int seen = execution ? execution->version : 0;
    lock.unlock();
    send(job);
    if (!execution) return absl::OkStatus();
    lock.lock();
    VIX_RETURN_IF_ERROR(Await(execution->changed, lock, [&] { return execution->version != seen; }, waits));
  }
}

absl::StatusOr<v1::Job> Scheduler::Cancel(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto live = execution_of_job_.find(id); live != execution_of_job_.end()) {
    const std::shared_ptr<Execution> execution = live->second;
    const v1::Outcome cancelled = FailedOutcome(MakeError(v1::ERROR_CODE_CANCELLED, "The job was cancelled."));
    VIX_RETURN_IF_ERROR(ledger_.Finish({&id, 1}, execution->key, cancelled));
    LogEnd(id, cancelled);
    execution_of_job_.erase(live);
    std::erase(execution->job_ids, id);
    execution->Announce();
    if (execution->job_ids.empty()) queue_.Remove(*execution);
    Assign();
  }
  return Snapshot(id);
}

absl::Status Scheduler::Remake(const std::string& id, const v1::Digest& lost) {
  const std::lock_guard lock(mutex_);
  VIX_ASSIGN_OR_RETURN(v1::Job job, ledger_.Find(id));
  const auto is_lost = [&](const v1::Artefact& artefact) { return FromProto(artefact.digest()) == FromProto(lost); };
  if (std::ranges::none_of(job.outcome().result().artefacts(), is_lost)) return absl::OkStatus();
  spdlog::warn("job {}: its blob {} is lost, so it runs again", id, lost.sha256());
  VIX_RETURN_IF_ERROR(ledger_.DropResult(job.key()));
  VIX_RETURN_IF_ERROR(ledger_.Reopen(id));
  job.set_attempts(0);
  return Resume(job);
}

void Scheduler::Attend(const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> send, CallerWaits waits) {
  std::unique_lock lock(mutex_);
  spdlog::info("worker {}:{} joined", worker.host(), worker.pid());
  Attendee& attendee = queue_.AddWorker(worker);
  Assign();

  const auto has_orders = [&] { return !attendee.orders.empty(); };
  while (Await(attendee.ordered, lock, has_orders, waits).ok()) {
    const std::deque<v1::Order> orders = std::exchange(attendee.orders, {});
    lock.unlock();
    for (const v1::Order& order : orders) send(order);
    lock.lock();
  }

  spdlog::info("worker {}:{} left", worker.host(), worker.pid());
  for (const std::shared_ptr<Execution>& execution : queue_.RemoveWorker(attendee)) {
    if (execution->attempts >= kMaxAttempts) Finish(*execution, TooManyAttempts());
    execution->Announce();
  }
  Assign();
}

void Scheduler::Report(const std::string& lease, const v1::Progress& progress) {
  const std::lock_guard lock(mutex_);
  if (const std::shared_ptr<Execution> execution = queue_.FindLease(lease)) {
    execution->progress = progress;
    execution->Announce();
  }
}

void Scheduler::Complete(const std::string& lease, const v1::Outcome& outcome) {
  const std::lock_guard lock(mutex_);
  if (const std::shared_ptr<Execution> execution = queue_.FindLease(lease)) {
    Finish(*execution, outcome);
    Assign();
  }
}

v1::ListWorkersResponse Scheduler::Workers() {
  const std::lock_guard lock(mutex_);
  v1::ListWorkersResponse list;
  for (const Attendee& attendee : queue_.attendees()) {
    v1::Worker& worker = *list.add_workers() = attendee.worker;
    if (const std::shared_ptr<Execution>& execution = attendee.running[kJobLane]) {
      worker.mutable_job_ids()->Assign(execution->job_ids.begin(), execution->job_ids.end());
    }
  }
  return list;
}

void Scheduler::Drain() {
  const std::lock_guard lock(mutex_);
  draining_ = true;
}

bool Scheduler::IsDrained() {
  const std::lock_guard lock(mutex_);
  return draining_ && !queue_.HasLeases();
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
  if (const auto failed = unrecorded_.find(job.id()); failed != unrecorded_.end())
    End(job, FailedOutcome(failed->second));
  if (const auto live = execution_of_job_.find(job.id()); live != execution_of_job_.end()) {
    const Execution& execution = *live->second;
    job.set_key(execution.key);
    if (execution.attendee != nullptr) {
      job.set_state(v1::JOB_STATE_RUNNING);
      *job.mutable_progress() = execution.progress;
    }
  }
  RestoreNames(job);
}

absl::Status Scheduler::Resume(const v1::Job& job) {
  // Another build may have accepted it, with other settings than this one has.
  const absl::StatusOr<v1::JobRequest> request = CompleteRequest(job.request());
  if (request.ok() && job.attempts() < kMaxAttempts) {
    Enqueue(job, JobTask(*request));
    return absl::OkStatus();
  }
  return ledger_.Finish({&job.id(), 1}, job.key(),
                        request.ok() ? TooManyAttempts() : FailedOutcome(ToError(request.status())));
}

void Scheduler::Enqueue(const v1::Job& job, const v1::Task& task) {
  const std::shared_ptr<Execution> execution = queue_.Join(task);
  execution->job_ids.push_back(job.id());
  execution->attempts = std::max(execution->attempts, job.attempts());
  execution_of_job_[job.id()] = execution;
  Assign();
}

void Scheduler::Assign() {
  if (draining_) return;
  for (const std::shared_ptr<Execution>& execution : queue_.Assign()) {
    execution->Announce();
    if (execution->job_ids.empty()) continue;
    // The count only bounds retries, so work goes on without it.
    if (const absl::Status counted = ledger_.CountAttempt(execution->job_ids); !counted.ok()) {
      spdlog::error("{}", std::string(counted.message()));
    }
  }
}

void Scheduler::Finish(Execution& execution, const v1::Outcome& outcome) {
  const absl::Status recorded = ledger_.Finish(execution.job_ids, execution.key, outcome);
  const v1::Outcome& told = execution.outcome.emplace(recorded.ok() ? outcome : FailedOutcome(ToError(recorded)));
  for (const std::string& id : execution.job_ids) {
    LogEnd(id, told);
    execution_of_job_.erase(id);
    if (!recorded.ok()) unrecorded_[id] = told.error();
  }
  last_busy_ = Clock::now();
  execution.Announce();
  queue_.Remove(execution);
}

}  // namespace vix

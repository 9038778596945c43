// The side of the scheduler that workers and administrators see.
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "server/scheduler.h"

namespace vix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kHeartbeatsPerTimeout = 5;
constexpr size_t kLongestRunnerLog = 4096;

// The names of holds in the index.
constexpr std::string_view kQueueHold = "queue";
constexpr std::string_view kWorkerHold = "worker ";

bool MayBeTheHostsFault(v1::ErrorCode code) {
  return code == v1::ERROR_CODE_RUNNER_CRASHED || code == v1::ERROR_CODE_RUNNER_KILLED ||
         code == v1::ERROR_CODE_INTERNAL || code == v1::ERROR_CODE_BUILD_CHANGED;
}

absl::Status SetHold(Index& index, const std::string& name, bool held) {
  const Index::Tables tables = index.Lock();
  return tables.Transact(Index::Need::kVital, [&] { return tables.SetHold(name, held); });
}

}  // namespace

absl::Status Scheduler::Attend(const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> send,
                               CallerWaits waits) {
  v1::Order first;
  v1::Welcome& welcome = *first.mutable_welcome();
  const auto timeout = std::chrono::duration_cast<std::chrono::milliseconds>(limits_.worker_silence);
  welcome.set_heartbeat_ms(std::max(1, static_cast<int>(timeout.count() / kHeartbeatsPerTimeout)));

  std::unique_lock lock(mutex_);
  const std::shared_ptr<Attendee> attendee = queue_.roster().Add(worker);
  welcome.set_session(attendee->session);
  welcome.set_reason(attendee->worker.reason());
  LogInfo("worker joined",
          {{"worker", attendee->worker.name()}, {"host", worker.host()}, {"build", worker.build_id()}});
  attendee->mailbox.Post(std::move(first));
  Assign();
  lock.unlock();

  std::optional<absl::Status> end;
  while (!end && waits()) {
    Mailbox::Delivery delivery = attendee->mailbox.Collect(kCallerCheckInterval);
    for (const v1::Order& order : delivery.orders) send(order);
    end = std::move(delivery.end);
  }

  lock.lock();
  if (queue_.roster().Find(attendee->session) != nullptr) Dismiss(*attendee, end ? "it had finished" : "it hung up");
  return end.value_or(absl::UnavailableError("The call was cut off."));
}

absl::Status Scheduler::Heartbeat(const v1::HeartbeatRequest& request) {
  const std::lock_guard lock(mutex_);
  Attendee* attendee = queue_.roster().Find(request.session());
  if (attendee == nullptr) return absl::NotFoundError("The server has given this worker up.");
  attendee->last_heard = Clock::now();
  if (!request.leaving()) return absl::OkStatus();
  queue_.roster().MarkLeaving(*attendee);
  if (!attendee->HasLease()) attendee->mailbox.Close(absl::OkStatus());
  Assign();  // Work that waited for this worker may now go to another.
  return absl::OkStatus();
}

bool Scheduler::IsInput(const std::string& lease, const Digest& digest) {
  std::unique_lock lock(mutex_);
  const Execution* execution = queue_.FindLease(lease);
  if (execution == nullptr) return false;
  const v1::Task task = execution->Task();
  lock.unlock();
  return std::ranges::count(InputsOf(task.request()), digest) > 0;
}

void Scheduler::Report(const std::string& lease, const v1::Progress& progress) {
  const std::lock_guard lock(mutex_);
  if (Execution* execution = queue_.FindLease(lease)) {
    execution->progress = progress;
    execution->Announce();
  }
}

bool Scheduler::IsJob(const std::string& lease) {
  const std::lock_guard lock(mutex_);
  const Execution* execution = queue_.FindLease(lease);
  return execution != nullptr && execution->lane() == kJobLane;
}

void Scheduler::Complete(const v1::CompleteRequest& request) {
  // A client is waiting for a scan, so that takes no turn.
  const std::unique_lock turn = IsJob(request.lease()) ? turnstile_.Pass() : std::unique_lock<std::mutex>();
  const std::lock_guard lock(mutex_);
  Execution* execution = queue_.FindLease(request.lease());
  if (execution == nullptr) return;
  execution->answered = true;
  v1::Worker& worker = execution->attendee->worker;
  const v1::Outcome& outcome = request.outcome();
  if (execution->lane() == kJobLane) {
    worker.set_jobs_done(worker.jobs_done() + 1);
    metrics_.Ran(Clock::now() - execution->since);
  }
  if (!request.log().empty() && request.log().size() <= kLongestRunnerLog) {
    Note(*execution, "The runner printed:\n" + request.log());
  }
  if (outcome.has_result()) {
    const std::string& suspect = execution->failed_host;
    if (execution->lane() == kJobLane) queue_.roster().Credit(worker.host());
    if (!suspect.empty() && suspect != worker.host() && queue_.roster().Blame(suspect)) {
      LogWarning("host set aside", {{"host", suspect}});
    }
  }
  if (outcome.has_result() || !TryElsewhere(*execution, outcome.error())) Finish(*execution, outcome);
  Assign();
}

std::vector<v1::Worker> Scheduler::Tick() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  // While the server itself stood still, it could hear nobody.
  const bool stalled = now - std::exchange(last_tick_, now) > limits_.worker_silence / 2;
  std::vector<v1::Worker> silent;
  for (const std::shared_ptr<Attendee>& attendee : std::vector(queue_.roster().attendees())) {
    if (stalled) attendee->last_heard = now;
    if (now - attendee->last_heard <= limits_.worker_silence) continue;
    silent.push_back(attendee->worker);
    attendee->mailbox.Close(absl::UnavailableError("The worker fell silent."));
    Dismiss(*attendee, "it fell silent");
  }
  queue_.roster().PardonOldBlame(now);
  Assign();
  while (!unrecorded_.empty()) {
    const auto& [id, outcome] = *unrecorded_.begin();
    if (!ledger_.Finish({&id, 1}, "", outcome).ok()) break;
    unrecorded_.erase(unrecorded_.begin());
  }
  return silent;
}

Load Scheduler::Measure(const Caller& caller) {
  const std::lock_guard lock(mutex_);
  Load load = {.waiting_runs = paused_ ? 0 : queue_.waiting(kJobLane),
               .waiting_scans = queue_.waiting(kScanLane),
               .largest_memory_bytes = queue_.claims().LargestMemoryDemand()};
  load.queue.set_queued(queue_.claims().waiting());
  load.queue.set_running(queue_.claims().running());
  load.queue.set_limit(limits_.queued_jobs);
  load.queue.set_paused(paused_);
  for (const std::shared_ptr<Attendee>& attendee : queue_.roster().attendees()) {
    v1::Worker& worker = *load.workers.add_workers() = attendee->worker;
    const Execution* execution = attendee->running[kJobLane];
    if (execution == nullptr) continue;
    if (attendee->Serves()) worker.set_state(v1::WORKER_STATE_BUSY);
    for (const auto& [id, claim] : execution->jobs) {
      if (caller.Sees(claim.client)) worker.add_job_ids(id);
    }
  }
  return load;
}

absl::Status Scheduler::Pause(bool paused) {
  const std::lock_guard lock(mutex_);
  VIX_RETURN_IF_ERROR(SetHold(ledger_.index(), std::string(kQueueHold), paused));
  paused_ = paused;
  LogInfo(paused ? "queue paused" : "queue resumed");
  Assign();
  return absl::OkStatus();
}

absl::Status Scheduler::DrainWorkers(const std::string& name, bool drained) {
  const std::lock_guard lock(mutex_);
  if (name.empty() || !queue_.roster().Knows(name)) {
    return absl::NotFoundError(absl::StrCat("No worker or host is called '", name.substr(0, 256), "'."));
  }
  VIX_RETURN_IF_ERROR(SetHold(ledger_.index(), std::string(kWorkerHold) + name, drained));
  queue_.roster().SetDrained(name, drained);
  LogInfo(drained ? "worker drained" : "worker resumed", {{"worker", name}});
  Assign();
  return absl::OkStatus();
}

absl::Status Scheduler::RestoreHolds() {
  VIX_ASSIGN_OR_RETURN(const std::vector<std::string> holds, ledger_.index().Lock().Holds());
  for (const std::string& hold : holds) {
    if (hold == kQueueHold) paused_ = true;
    if (hold.starts_with(kWorkerHold)) queue_.roster().SetDrained(hold.substr(kWorkerHold.size()), true);
  }
  return absl::OkStatus();
}

void Scheduler::Assign() {
  if (draining_) return;
  queue_.Assign(kScanLane);
  if (paused_) return;
  for (Execution* execution : queue_.Assign(kJobLane)) {
    const Clock::time_point now = Clock::now();
    metrics_.Started(now - std::exchange(execution->since, now));
    const std::string& worker = execution->attendee->worker.name();
    const std::vector<std::string> ids = execution->JobIds();
    for (const std::string& id : ids)
      LogInfo("job started", {{"job", id}, {"worker", worker}, {"lease", execution->lease}});
    // The count only bounds retries, so work goes on without it.
    const absl::Status counted = ledger_.CountAttempt(ids, absl::StrCat("Started on ", worker, "."));
    if (!counted.ok()) LogError("attempt not counted", {{"job", ids[0]}, {"cause", counted.message()}});
  }
}

void Scheduler::Dismiss(Attendee& attendee, const char* cause) {
  LogInfo("worker left", {{"worker", attendee.worker.name()}, {"cause", cause}});
  for (const Lane lane : {kJobLane, kScanLane}) {
    Execution* execution = attendee.running[lane];
    if (execution == nullptr) continue;
    metrics_.LostLease();
    Note(*execution, absl::StrCat("Lost its worker ", attendee.worker.name(), ": ", cause, "."));
    execution->attempts < kMaxAttempts ? queue_.Requeue(*execution) : Finish(*execution, TooManyAttempts());
  }
  queue_.roster().Remove(attendee);
  Assign();
}

bool Scheduler::TryElsewhere(Execution& execution, const v1::Error& error) {
  if (execution.attempts >= kMaxAttempts) return false;
  const v1::Worker& worker = execution.attendee->worker;
  const Roster& roster = queue_.roster();
  const char* remedy = nullptr;
  if (error.code() == v1::ERROR_CODE_MEMORY_LIMIT && roster.largest_memory() > worker.memory_bytes()) {
    const v1::RunSettings run = execution.Task().request().run();
    if (run.has_memory_limit() && int64_t{run.memory_limit()} << 20 <= worker.memory_bytes()) return false;
    execution.demand = {.memory_bytes = worker.memory_bytes() + 1};
    remedy = "a larger worker";
  } else if (MayBeTheHostsFault(error.code()) && execution.failed_host.empty() &&
             roster.HasServingHostBut(worker.host())) {
    execution.failed_host = worker.host();
    execution.demand = {.avoided_host = worker.host()};
    remedy = "another host";
  } else {
    return false;
  }
  Note(execution, absl::StrCat("Failed on ", worker.name(), ", so ", remedy, " will try. ", error.message()));
  queue_.Requeue(execution);
  return true;
}

void Scheduler::Note(const Execution& execution, const std::string& text) {
  if (execution.jobs.empty()) return;
  const std::vector<std::string> ids = execution.JobIds();
  for (const std::string& id : ids) LogInfo("job note", {{"job", id}, {"text", text}});
  ledger_.Note(ids, text).IgnoreError();  // The server's own log has it.
}

}  // namespace vix

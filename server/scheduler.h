#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/access/caller.h"
#include "server/ledger.h"
#include "server/load.h"
#include "server/metrics.h"
#include "server/queue/turnstile.h"
#include "server/queue/work_queue.h"

namespace vix {

// A call that waits asks this now and then, and gives up with kUnavailable once its caller has gone.
using CallerWaits = absl::FunctionRef<bool()>;

// gRPC's blocking interface can't wake a call whose caller has gone, so each wait looks this often.
inline constexpr std::chrono::milliseconds kCallerCheckInterval(100);

// Takes each job from the queue to its end. The ledger has every change before a client sees it, so a server that is
// killed loses only its leases. Any thread may call.
//
// scheduler.cc has the side that jobs see, and scheduler_workers.cc the side that workers see.
class Scheduler {
 public:
  // A job fails once it has lost this many workers. Losing one is seldom the job's fault, so the limit is high.
  static constexpr int kMaxAttempts = 50;

  struct Limits {
    int64_t queued_jobs = 250'000;
    std::chrono::duration<double> worker_silence{30};
  };

  Scheduler(Ledger& ledger, Metrics& metrics, const Limits& limits)
      : ledger_(ledger), metrics_(metrics), limits_(limits) {}

  // Queues the jobs that an earlier server left unfinished, under this build's keys, and restores what was held.
  absl::Status Recover();

  // Scans the source with the dependencies that `request` has, or finds that done. Gives nothing if no worker has taken
  // the scan within a few seconds.
  absl::StatusOr<std::optional<v1::Outcome>> Scan(const v1::JobRequest& request, CallerWaits waits);

  // A full queue still takes a job from a client that has few like it there, so that no batch shuts others out.
  bool HasRoomFor(const v1::Job& job);
  // Records a job, and queues it unless it has ended or the cache has its result by now. Fails as Ledger::Add does.
  absl::Status Accept(v1::Job& job);
  // Leaves those that have ended as they are.
  absl::Status Cancel(std::span<const std::string> ids);
  // Queues again a job that has ended, if `is_due` says so of it as it stands. `why` is for its log.
  absl::Status Reopen(const std::string& id, const std::string& why, absl::FunctionRef<bool(const v1::Job&)> is_due);

  absl::StatusOr<v1::Job> Get(const std::string& id);
  // Turns jobs from the ledger into snapshots.
  void AddLiveState(std::span<v1::Job> jobs);
  absl::Status Watch(const std::string& id, absl::FunctionRef<void(const v1::Job&)> send, CallerWaits waits);
  // The jobs that run now, of one batch unless that is empty.
  std::vector<std::string> RunningJobs(const std::string& batch);
  std::string WhyJobsWait();

  // Sends a worker its orders until it goes, and then queues again what it was running.
  absl::Status Attend(const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> send, CallerWaits waits);
  absl::Status Heartbeat(const v1::HeartbeatRequest& request);
  bool IsInput(const std::string& lease, const Digest& digest);
  void Report(const std::string& lease, const v1::Progress& progress);
  void Complete(const v1::CompleteRequest& request);

  // Call this often. It gives up the workers that have fallen silent, and returns them.
  std::vector<v1::Worker> Tick();
  // With only those jobs' ids that the caller may see.
  Load Measure(const Caller& caller = {});
  absl::Status Pause(bool paused);
  absl::Status DrainWorkers(const std::string& name, bool drained);

  // Gives out no more work, since the server is about to stop.
  void Drain();
  // Whether Drain was called and nothing runs any more.
  bool IsDrained();
  // Someone is using the server, though not for a job.
  void MarkBusy();
  // How long it has had nothing to do.
  std::chrono::steady_clock::duration IdleTime();

 private:
  static v1::Outcome TooManyAttempts();
  void Count(const std::string& id, const std::string& kind, const v1::Outcome& outcome);
  // Adds a new job to the ledger, the metrics and the log.
  absl::Status Record(v1::Job& job);
  // For a job that has not ended.
  absl::Status Enqueue(v1::Job& job);
  bool IsJob(const std::string& lease);

  // These need the mutex held.
  absl::StatusOr<v1::Job> Snapshot(const std::string& id);
  void AddLiveState(v1::Job& job) const;
  std::string WhyWaits(const Demand& demand) const;
  absl::Status Resume(const std::vector<JobRow>& rows);
  absl::Status RestoreHolds();
  void Assign();
  void Dismiss(Attendee& attendee, const char* cause);
  // Queues it again for another worker, if the error may be this one's fault.
  bool TryElsewhere(Execution& execution, const v1::Error& error);
  void Note(const Execution& execution, const std::string& text);
  void Finish(Execution& execution, const v1::Outcome& outcome);

  Ledger& ledger_;
  Metrics& metrics_;
  const Limits limits_;

  Turnstile turnstile_;  // Passed before the mutex is taken.
  std::mutex mutex_;
  WorkQueue queue_;
  // The jobs whose outcomes the ledger could not take. They have failed of that, which Tick keeps trying to record.
  std::unordered_map<std::string, v1::Outcome> unrecorded_;
  bool paused_ = false;
  bool draining_ = false;
  std::chrono::steady_clock::time_point last_busy_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_tick_ = std::chrono::steady_clock::now();
};

}  // namespace vix

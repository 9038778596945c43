#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/ledger.h"
#include "server/work_queue.h"

namespace vix {

// Takes each job from its acceptance to its end. The ledger has every change before a client sees it, so a server that
// is killed loses only its leases. Any thread may call.
class Scheduler {
 public:
  // A job fails once it has lost this many workers. Losing one is seldom the job's fault, so the limit is high.
  static constexpr int kMaxAttempts = 50;

  // A call that waits asks this now and then, and gives up with kUnavailable once its caller has gone.
  using CallerWaits = absl::FunctionRef<bool()>;

  explicit Scheduler(Ledger& ledger) : ledger_(ledger) {}

  // Queues the jobs that an earlier server left unfinished, under this build's keys.
  absl::Status Recover();

  // Scans the source with the dependencies that `request` has, or finds that done. Gives nothing if no worker has taken
  // the scan within a few seconds.
  absl::StatusOr<std::optional<v1::Outcome>> Scan(const v1::JobRequest& request, CallerWaits waits);

  // Records a job and answers it from the cache or queues it; or ends it at once with `failure`, if that is given.
  // `request` is complete. For an id that exists, this returns that job, provided that it has the same request.
  absl::StatusOr<v1::Job> Accept(const std::string& id, const v1::JobRequest& request,
                                 const std::optional<v1::Outcome>& failure = std::nullopt);

  absl::StatusOr<v1::Job> Get(const std::string& id);
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request);
  absl::Status Watch(const std::string& id, absl::FunctionRef<void(const v1::Job&)> send, CallerWaits waits);
  absl::StatusOr<v1::Job> Cancel(const std::string& id);

  // Runs a job again, if the blob that was `lost` is one of its artefacts.
  absl::Status Remake(const std::string& id, const v1::Digest& lost);

  // Sends a worker its orders until it goes, and then queues again what it was running.
  void Attend(const v1::Worker& worker, absl::FunctionRef<void(const v1::Order&)> send, CallerWaits waits);
  void Report(const std::string& lease, const v1::Progress& progress);
  void Complete(const std::string& lease, const v1::Outcome& outcome);
  v1::ListWorkersResponse Workers();

  // Gives out no more work.
  void Drain();
  // Whether Drain was called and nothing runs any more.
  bool IsDrained();
  // How long it has had nothing to do.
  std::chrono::steady_clock::duration IdleTime();

 private:
  // These need the mutex held.
  absl::StatusOr<v1::Job> Snapshot(const std::string& id);
  void AddLiveState(v1::Job& job) const;
  absl::Status Resume(const v1::Job& job);
  void Enqueue(const v1::Job& job, const v1::Task& task);
  void Assign();
  void Finish(Execution& execution, const v1::Outcome& outcome);

  Ledger& ledger_;
  std::mutex mutex_;
  WorkQueue queue_;
  std::unordered_map<std::string, std::shared_ptr<Execution>> execution_of_job_;
  // Why the ledger could not take these jobs' outcomes. It still has them as unfinished, for the next server.
  std::unordered_map<std::string, v1::Error> unrecorded_;
  bool draining_ = false;
  std::chrono::steady_clock::time_point last_busy_ = std::chrono::steady_clock::now();
};

}  // namespace vix

#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/queue/execution.h"
#include "server/queue/fair_queue.h"
#include "server/queue/roster.h"

namespace vix {

// Which executions wait, and which worker runs what. It holds no lock and stores nothing.
class WorkQueue {
 public:
  // Adds the job to the execution in flight that `task` can share, or else to a new one. The job has its key.
  void AddJob(const v1::Job& job, const v1::Task& task);
  // Its execution goes too, unless another job shares it.
  void RemoveJob(const std::string& id);
  Execution& AddScan(const std::string& key, const v1::Task& task);
  // With its jobs. If it runs, its worker is ordered to stop.
  void Remove(Execution& execution);

  // Leases waiting executions to free workers, and returns them.
  std::vector<Execution*> Assign(Lane lane);
  // Ends its lease, and gives it its old place.
  void Requeue(Execution& execution);

  // These give null for a job or a lease that has ended.
  Execution* FindJob(const std::string& id) const;
  Execution* FindLease(const std::string& lease) const;

  Roster& roster() { return roster_; }
  const Roster& roster() const { return roster_; }
  const FairQueue& claims() const { return claims_; }
  const std::unordered_map<std::string, Execution*>& leases() const { return leases_; }
  int64_t waiting(Lane lane) const { return in_lane_[lane] - leased_[lane]; }
  bool IsEmpty() const { return in_flight_.empty(); }

 private:
  Execution& Join(const std::string& key, const v1::Task& task);
  Execution* TakeFor(const Attendee& attendee, Lane lane);
  void Lease(Execution& execution, Attendee& attendee);
  void EndLease(Execution& execution);

  Roster roster_;
  FairQueue claims_;
  std::deque<Execution*> scans_;  // Those that wait, oldest first.
  std::unordered_map<std::string, std::shared_ptr<Execution>> in_flight_;
  std::unordered_map<std::string, Execution*> of_job_;
  std::unordered_map<std::string, Execution*> leases_;
  std::array<int64_t, kLaneCount> in_lane_ = {};
  std::array<int64_t, kLaneCount> leased_ = {};
};

}  // namespace vix

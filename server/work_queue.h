#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "vix/v1/service.pb.h"

namespace vix {

// Scans have a lane of their own, so that submitting a job never waits for another job to end.
enum Lane : uint8_t { kJobLane, kScanLane, kLaneCount };

struct Execution;

// A worker while it is connected.
struct Attendee {
  v1::Worker worker;
  std::array<std::shared_ptr<Execution>, kLaneCount> running;
  std::deque<v1::Order> orders;  // Not yet sent.
  std::condition_variable ordered;
};

// One run of a task, which all the equal requests in flight share.
struct Execution {
  v1::Task task;
  std::string key;
  std::vector<std::string> job_ids;  // None for a scan.
  int attempts = 0;

  Attendee* attendee = nullptr;  // Null while it is queued.
  std::string lease;
  v1::Progress progress;
  std::optional<v1::Outcome> outcome;

  int version = 0;  // Rises with each change that a watcher should see.
  std::condition_variable changed;

  Lane lane() const { return task.request().has_settings() ? kJobLane : kScanLane; }
  void Announce();
};

// Which executions wait and which worker runs what: first come, first served. It holds no lock and stores nothing.
class WorkQueue {
 public:
  // The execution in flight that `task` can share, or else a new one at the back of the queue.
  std::shared_ptr<Execution> Join(const v1::Task& task);
  // Takes it out of the queue, or from its worker, who is ordered to stop. The caller holds a reference of its own.
  void Remove(Execution& execution);

  Attendee& AddWorker(const v1::Worker& worker);
  // Returns what it was running, which goes back to the front of the queue.
  std::vector<std::shared_ptr<Execution>> RemoveWorker(Attendee& attendee);

  // Leases waiting executions to free workers, and returns them.
  std::vector<std::shared_ptr<Execution>> Assign();
  // Null once the lease has ended.
  std::shared_ptr<Execution> FindLease(const std::string& lease) const;

  const std::list<Attendee>& attendees() const { return attendees_; }
  bool IsEmpty() const { return in_flight_.empty(); }
  bool HasLeases() const { return !leases_.empty(); }

 private:
  void EndLease(Execution& execution);

  std::unordered_map<std::string, std::shared_ptr<Execution>> in_flight_;
  std::unordered_map<std::string, std::shared_ptr<Execution>> leases_;
  std::array<std::deque<std::shared_ptr<Execution>>, kLaneCount> waiting_;
  std::list<Attendee> attendees_;
};

}  // namespace vix

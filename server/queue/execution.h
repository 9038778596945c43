#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/queue/fair_queue.h"
#include "vix/v1/task.pb.h"

namespace vix {

// Scans have a lane of their own, so that submitting a job never waits for another job to end.
enum Lane : uint8_t { kJobLane, kScanLane, kLaneCount };

struct Attendee;

// One run of a task, which all the equal requests in flight share.
struct Execution : std::enable_shared_from_this<Execution> {
  std::string task;  // A v1::Task, which takes a fifth of the room when it is serialised.
  std::string key;
  std::string sharing_key;
  std::string kind;                   // Empty for a scan.
  std::map<std::string, Claim> jobs;  // By id. None for a scan.

  Demand demand;
  int attempts = 0;
  std::string failed_host;  // Where it has failed in a way that may have been the host's fault.

  Attendee* attendee = nullptr;  // Null while it is queued.
  std::string lease;
  bool answered = false;  // Its worker has ended the lease, and need not be told to stop.
  v1::Progress progress;
  std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();  // It was queued, or leased.
  std::unique_ptr<v1::Outcome> scan_outcome;

  int version = 0;  // Rises with each change that a watcher should see.
  std::condition_variable changed;

  Lane lane() const { return kind.empty() ? kScanLane : kJobLane; }

  v1::Task Task() const {
    v1::Task parsed;
    parsed.ParseFromString(task);
    return parsed;
  }

  std::vector<std::string> JobIds() const {
    std::vector<std::string> ids;
    ids.reserve(jobs.size());
    for (const auto& [id, claim] : jobs) ids.push_back(id);
    return ids;
  }

  void Announce() {
    ++version;
    changed.notify_all();
  }
};

}  // namespace vix

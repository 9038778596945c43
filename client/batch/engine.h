// Runs many jobs at once: some threads send them, one follows the batch's news, and others write the results.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/batch/plan.h"
#include "client/connection.h"
#include "client/replacement.h"

namespace vix {

// A scan holds up its sender, so there are more senders than a client has use for cores.
inline constexpr int kBatchSenders = 8;
inline constexpr int kBatchWriters = 4;

struct JobEnd {
  v1::Job job;  // If the client failed at it, a failed job with that error.
  std::vector<OutputFile> files;
  std::vector<std::string> references;  // The files that its models name.
};

// Hears how a batch goes. It gets one call at a time, on any thread.
class BatchObserver {
 public:
  virtual ~BatchObserver() = default;

  // Once for each job. When the batch is detached, the job may only have been accepted.
  virtual void Ended(size_t index, JobEnd end) = 0;
  // Several times a second. `news` has no ended jobs; `unsent` have yet to reach the server.
  virtual void Advanced(const v1::BatchNews& news, size_t unsent) = 0;
};

enum class BatchMode : uint8_t {
  kRun,
  kDetach,   // Only send the jobs.
  kCollect,  // Write the results of jobs that were sent before, and send only those whose files were lost.
};

struct BatchWork {
  std::string id;  // Of a batch that the server has.
  BatchMode mode = BatchMode::kRun;
  std::vector<PlannedJob> jobs;
  Roots roots;
  bool is_retry = false;  // Of kCollect: it also sends the jobs that the server could not run again.
};

// A job that fails stops no other. This fails only if the server is lost or refuses the client, and some jobs then have
// no end. `observer` hears each note once. There is one of `replacements` for each thread.
absl::Status RunBatch(const BatchWork& work, Connection& connection,
                      std::span<Replacement, kBatchSenders + kBatchWriters> replacements, Observer& observer,
                      BatchObserver& batch_observer);

// Passes the batch's news to `see` until that returns false, through any number of the server's restarts.
absl::Status FollowBatch(Connection& connection, const std::string& id,
                         absl::FunctionRef<bool(const v1::BatchNews&)> see, const std::stop_token& stop = {});

}  // namespace vix

#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "vix/v1/job.pb.h"

namespace vix {

// Where each job of a running batch is, between the threads that send jobs, hear of their ends and write their results.
// The end of a job may be heard twice, or before its sender has had an answer; it is handed on exactly once.
class BatchBoard {
 public:
  struct Ended {
    size_t index = 0;
    v1::Job job;
  };

  BatchBoard(std::string batch, size_t size) : batch_(std::move(batch)), slots_(size), unfinished_(size) {}

  // The job is about to be sent, for the first time or anew. Returns its id, which tells its place in the batch.
  std::string BeginSending(size_t index);
  int SendingsOf(size_t index) const;
  // The job is to be sent anew, after the one with that id, which another process may have sent.
  void Supersede(size_t index, const std::string& id);
  // The server has accepted `job`. Returns whether it has ended, and so is the caller's to deliver.
  bool EndSending(size_t index, v1::Job& job);
  // Another process sent every job, under ids that BeginSending made.
  void AwaitAll();

  // News of any job. Waits while many ended jobs are yet to be taken.
  void Hear(const v1::Job& job);
  // Waits for an ended job. Nothing once the batch is over.
  std::optional<Ended> Take();
  // The ids of the jobs whose ends are awaited; none while there are ended jobs to take.
  std::vector<std::string> Awaited() const;

  void Finish(size_t index);
  // Ends the batch early. The first cause is kept.
  void Fail(const absl::Status& cause);

  // Returns whether the batch is over.
  bool WaitUntilOver(std::chrono::milliseconds longest) const;
  std::stop_token over() const { return over_.get_token(); }
  absl::Status failure() const;

 private:
  enum class Phase : uint8_t { kUnsent, kSending, kAwaited, kTaken };

  struct Slot {
    Phase phase = Phase::kUnsent;
    int sendings = 0;  // 0 if another process sent it.
  };

  std::string IdOf(size_t index) const;
  std::optional<size_t> IndexOf(const std::string& id) const;

  const std::string batch_;
  mutable std::mutex mutex_;
  std::condition_variable_any has_ended_;
  std::condition_variable_any has_room_;
  std::vector<Slot> slots_;
  std::map<size_t, v1::Job> early_;  // Heard of while they were being sent.
  std::deque<Ended> ended_;
  size_t unfinished_;
  absl::Status failure_;
  std::stop_source over_;
};

}  // namespace vix

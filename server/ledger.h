#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/index.h"
#include "vix/v1/service.pb.h"

namespace vix {

// Gives `job` its outcome, and the state that follows from it.
void End(v1::Job& job, const v1::Outcome& outcome);

// The index in the API's terms. It knows only whether a job has ended, so it calls every other job queued.
// Any thread may call.
class Ledger {
 public:
  explicit Ledger(Index& index) : index_(index) {}

  absl::Status Add(const v1::Job& job);
  // Fails with kNotFound.
  absl::StatusOr<v1::Job> Find(const std::string& id);
  absl::StatusOr<std::vector<v1::Job>> Unfinished();
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request);

  absl::Status CountAttempt(std::span<const std::string> ids) { return index_.CountAttempt(ids); }
  // A result is cached in the same step. A failure never is.
  absl::Status Finish(std::span<const std::string> ids, const std::string& key, const v1::Outcome& outcome);
  absl::Status Reopen(const std::string& id) { return index_.Reopen(id); }

  // The outcome of a cache hit, if there is one.
  absl::StatusOr<std::optional<v1::Outcome>> FindResult(const std::string& key);
  absl::Status DropResult(const std::string& key) { return index_.DropResult(key); }

 private:
  Index& index_;
};

}  // namespace vix

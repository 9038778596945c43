#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "storage/database.h"

namespace vix {

// These numbers are stored.
enum class JobEnding : uint8_t { kNone = 0, kSucceeded = 1, kFailed = 2, kCancelled = 3 };

// Requests and outcomes are bytes here.
struct JobRow {
  int64_t number = 0;  // Rises with each job added.
  std::string id;
  std::string key;
  std::string client;
  std::string batch;  // Empty if it is in none.
  int priority = 0;
  std::string label;
  int64_t lineage = 0;  // Equal for the jobs that a client would call runs of one job.
  std::string miss;
  bool scanned = true;  // Whether the request lists all its dependencies.
  int64_t created_ms = 0;
  int attempts = 0;
  bool cached = false;
  std::string request;

  JobEnding ending = JobEnding::kNone;
  int64_t ended_us = 0;  // The table sets it, higher for each job than for any that ended before.
  std::string outcome;
};

// Each that is set must hold.
struct JobFilter {
  std::optional<std::string> client;
  std::optional<std::string> batch;
  std::optional<JobEnding> ending;
  std::optional<std::string> not_label;
  int64_t before = std::numeric_limits<int64_t>::max();  // Of a job's number.
};

struct JobEvent {
  int64_t time_us = 0;
  std::string text;
};

// Microseconds since 1970.
int64_t NowUs();

class JobTable {
 public:
  explicit JobTable(Database& database) : database_(database) {}

  // Fails with kAlreadyExists if its id is taken.
  absl::Status Add(const JobRow& job);
  absl::Status CountAttempt(const std::string& id);
  absl::Status End(const std::string& id, JobEnding ending, const std::string& outcome);
  // Makes a job unfinished again, with no attempts.
  absl::Status Reopen(const std::string& id);
  absl::Status Rekey(const std::string& id, const std::string& key);
  absl::Status Delete(const std::string& id);

  absl::StatusOr<std::optional<JobRow>> Find(const std::string& id);
  absl::StatusOr<std::optional<JobRow>> LastOfLineage(int64_t lineage);
  absl::StatusOr<std::vector<JobRow>> Newest(const JobFilter& filter, int limit);
  // These go from the oldest.
  absl::StatusOr<std::vector<JobRow>> UnfinishedAfter(int64_t number, int limit);
  absl::StatusOr<std::vector<JobRow>> OfBatchAfter(const std::string& batch, int64_t number, int limit);
  absl::StatusOr<std::vector<JobRow>> EndedInBatchAfter(const std::string& batch, int64_t ended_us, int limit);
  absl::StatusOr<std::vector<JobRow>> EndedBefore(int64_t ended_us, int limit);

  absl::Status AddEvent(const std::string& id, const std::string& text);
  absl::StatusOr<std::vector<JobEvent>> Events(const std::string& id);

 private:
  absl::StatusOr<std::vector<JobRow>> Select(const std::string& clauses,
                                             std::initializer_list<Database::Parameter> parameters);
  absl::StatusOr<std::optional<JobRow>> SelectOne(const std::string& clauses,
                                                  std::initializer_list<Database::Parameter> parameters);
  // The time, but later than any that it gave before, even if the clock is set back.
  absl::StatusOr<int64_t> NextMoment();

  Database& database_;
  int64_t last_moment_ = 0;
};

}  // namespace vix

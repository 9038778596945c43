#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/database.h"

namespace vix {

struct JobRow {
  int64_t number = 0;  // Rises with each job added.
  std::string id;
  std::string key;
  int64_t created_ms = 0;  // Since 1970.
  int attempts = 0;
  bool cached = false;
  std::string request;
  std::optional<std::string> outcome;  // Absent until the job has ended.
};

// The table of jobs and the cache of results. Requests, outcomes and results are bytes to it.
// Any thread may call, and each change is whole and on disk when its call returns.
class Index {
 public:
  static absl::StatusOr<std::unique_ptr<Index>> Open(const std::filesystem::path& path);
  explicit Index(Database database) : database_(std::move(database)) {}

  // Ignores job.number.
  absl::Status AddJob(const JobRow& job);
  absl::StatusOr<std::optional<JobRow>> FindJob(const std::string& id);
  // Oldest first.
  absl::StatusOr<std::vector<JobRow>> UnfinishedJobs();
  // Up to `limit` jobs whose number is below `before`, newest first.
  absl::StatusOr<std::vector<JobRow>> JobsBefore(int64_t before, int limit);

  absl::Status CountAttempt(std::span<const std::string> ids);
  // Ends the jobs, and caches `result` under `key` if there is one.
  absl::Status Finish(std::span<const std::string> ids, const std::string& key, const std::string& outcome,
                      const std::optional<std::string>& result);
  // Makes a job unfinished again, with no attempts.
  absl::Status Reopen(const std::string& id);

  absl::StatusOr<std::optional<std::string>> FindResult(const std::string& key);
  absl::Status DropResult(const std::string& key);

 private:
  absl::StatusOr<std::vector<JobRow>> SelectJobs(const char* clauses,
                                                 std::initializer_list<Database::Parameter> parameters);

  std::mutex mutex_;
  Database database_;
};

}  // namespace vix

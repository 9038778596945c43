#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "storage/database.h"

namespace vix {

struct BatchRow {
  std::string id;
  std::string client;
  std::string name;
  int64_t created_ms = 0;
  int64_t size = 0;
  bool stopped = false;

  // Triggers on the table of jobs keep these.
  int64_t unfinished = 0;
  int64_t succeeded = 0;
  int64_t failed = 0;
  int64_t cancelled = 0;
  int64_t cached = 0;
};

class BatchTable {
 public:
  explicit BatchTable(Database& database) : database_(database) {}

  // Leaves one that has the id as it is.
  absl::Status Add(const BatchRow& batch);
  absl::Status SetStopped(const std::string& id, bool stopped);
  absl::Status DeleteEmptyBefore(int64_t created_ms);

  absl::StatusOr<std::optional<BatchRow>> Find(const std::string& id);
  absl::StatusOr<std::vector<BatchRow>> Newest(const std::optional<std::string>& client, int limit);

 private:
  absl::StatusOr<std::vector<BatchRow>> Select(const char* clauses,
                                               std::initializer_list<Database::Parameter> parameters);

  Database& database_;
};

}  // namespace vix

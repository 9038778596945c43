// Remembers where a batch's results are to go, so that a later command writes only where the user said, and never where
// a server does.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/batch/plan.h"

namespace vix {

struct BatchRecord {
  std::vector<PlannedJob> jobs;
  Roots roots;
};

// Writes FOLDER/ID.jsonl, with whole paths, and removes the records that are over 90 days old.
absl::Status WriteBatchRecord(const std::filesystem::path& folder, const std::string& id, const BatchRecord& record);

// A job that had a fault has no settings. Fails with kNotFound if there is no record.
absl::StatusOr<BatchRecord> ReadBatchRecord(const std::filesystem::path& folder, const std::string& id);

}  // namespace vix

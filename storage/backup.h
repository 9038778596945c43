#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"

namespace vix {

struct BackupSummary {
  int64_t blobs = 0;
  int64_t bytes = 0;
  // Of those, the ones that an earlier backup did not hold.
  int64_t copied_blobs = 0;
  int64_t copied_bytes = 0;
  // Left out, since they do not match their names.
  int64_t damaged_blobs = 0;
};

// Makes `destination` a data folder with the index of `data` as it is at one moment, its blobs, and those of the small
// `files` that it has. A server may be running on `data`; it evicts nothing meanwhile.
//
// `destination` must be absent, empty, or an earlier backup of `data` on which no server has run. If this fails or is
// killed, an earlier backup still restores.
absl::StatusOr<BackupSummary> BackUp(const std::filesystem::path& data, const std::filesystem::path& destination,
                                     const std::vector<std::filesystem::path>& files);

// Fails if a backup into `folder` is running, or its first never finished: a server would take it for an empty one.
absl::Status CheckNoBackupUnderWay(const std::filesystem::path& folder);

}  // namespace vix

// The disk under a data folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "absl/status/status.h"

namespace vix {

struct DiskSpace {
  int64_t size = 0;
  int64_t free = 0;

  // What blobs leave to the index, so that it can still end the jobs that a full disk fails.
  int64_t Reserve() const;
};

// A disk that will not say seems endless.
DiskSpace SpaceOf(const std::filesystem::path& folder);

// The name of a network file system, from the type that statfs(2) gives.
std::optional<std::string_view> NetworkFileSystem(int64_t type);

// SQLite's write-ahead log needs shared memory and locks that such a file system does not give.
absl::Status RefuseNetworkDisk(const std::filesystem::path& folder);

}  // namespace vix

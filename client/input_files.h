#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "client/connection.h"

namespace vix {

// Hashes and sends each of the user's files once, however many jobs and threads need it.
class InputFiles {
 public:
  // A file that has changed is hashed again.
  absl::StatusOr<Digest> DigestAt(const std::filesystem::path& path);

  // Fails with kDataLoss if the file no longer has that digest.
  absl::Status Upload(Connection& connection, const Digest& digest, const std::filesystem::path& path);

 private:
  using Version = std::tuple<uint64_t, uint64_t, int64_t, int64_t, int64_t>;  // Device, inode, size and change time.

  struct Hashing {
    std::mutex turn;
    std::optional<Digest> digest;
  };

  template <typename Map>
  typename Map::mapped_type& EntryOf(Map& map, const typename Map::key_type& key) {
    const std::lock_guard lock(mutex_);
    return map[key];
  }

  std::mutex mutex_;  // Guards the maps, and not their entries.
  std::map<Version, Hashing> hashings_;
  std::map<std::string, std::mutex> uploads_;
};

}  // namespace vix

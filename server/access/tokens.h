#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "platform/file.h"
#include "server/access/caller.h"

namespace vix {

// The tokens that a running server honours: those in its data folder's token file. Any thread may call.
class Tokens {
 public:
  // A folder with no token file has no tokens.
  static absl::StatusOr<std::unique_ptr<Tokens>> Open(const std::filesystem::path& data);

  // Nothing for a token that is unknown or revoked.
  std::optional<Caller> Find(std::string_view token) const;
  bool IsEmpty() const;

  // Reads the file again if it has changed, which costs one stat if it has not. If it can't be read, this fails once,
  // and no token is honoured until it can.
  absl::Status Refresh();

 private:
  // Tells one state of the file from another.
  struct Stamp {
    int error = 0;
    uint64_t inode = 0;
    int64_t size = 0;
    int64_t changed_ns = 0;

    friend bool operator==(const Stamp&, const Stamp&) = default;
  };
  static Stamp StampOf(const std::filesystem::path& path);

  std::filesystem::path data_;

  std::mutex refreshing_;
  std::optional<Stamp> stamp_;
  File stamped_;  // While it is open, no later file can have its inode.
  bool failing_ = false;

  mutable std::shared_mutex mutex_;
  std::map<std::string, Caller> caller_of_hash_;
};

}  // namespace vix

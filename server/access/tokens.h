#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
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
  std::filesystem::path path_;
  mutable std::shared_mutex mutex_;
  std::map<std::string, Caller> caller_of_hash_;
};

}  // namespace vix

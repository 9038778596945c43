#include "server/access/tokens.h"

#include <sys/stat.h>

#include <cerrno>

#include "kernel/base/status_macros.h"
#include "platform/digest.h"
#include "server/access/token_file.h"

namespace vix {

absl::StatusOr<std::unique_ptr<Tokens>> Tokens::Open(const std::filesystem::path& data) {
  auto tokens = std::make_unique<Tokens>();
  tokens->data_ = data;
  VIX_RETURN_IF_ERROR(tokens->Refresh());
  return tokens;
}

std::optional<Caller> Tokens::Find(std::string_view token) const {
  // The time that the search takes tells of hashes only, from which no token follows.
  const std::string hash = DigestOf(token).sha256;
  const std::shared_lock lock(mutex_);
  const auto found = caller_of_hash_.find(hash);
  return found == caller_of_hash_.end() ? std::nullopt : std::optional(found->second);
}

bool Tokens::IsEmpty() const {
  const std::shared_lock lock(mutex_);
  return caller_of_hash_.empty();
}

absl::Status Tokens::Refresh() {
  const std::lock_guard refreshing(refreshing_);
  const std::filesystem::path path = TokenFileIn(data_);
  const Stamp stamp = StampOf(path);
  const bool changed = stamp != stamp_;
  // A failure may pass with no change to the file, as when descriptors ran out. Damage does not.
  if (!changed && !failing_) return absl::OkStatus();
  stamp_ = stamp;
  stamped_ = File::OpenToRead(path).value_or(File());

  const absl::StatusOr<std::vector<TokenRecord>> records = ListTokens(data_);
  failing_ = !records.ok() && !absl::IsDataLoss(records.status());
  std::map<std::string, Caller> callers;
  if (records.ok()) {
    for (const TokenRecord& record : *records) callers[record.sha256] = {.name = record.name, .role = record.role};
  }
  const std::lock_guard lock(mutex_);
  caller_of_hash_.swap(callers);
  return changed ? records.status() : absl::OkStatus();
}

Tokens::Stamp Tokens::StampOf(const std::filesystem::path& path) {
  struct stat facts = {};
  if (stat(path.c_str(), &facts) != 0) return {.error = errno};
  return {.inode = facts.st_ino,
          .size = facts.st_size,
          .changed_ns = facts.st_ctim.tv_sec * 1'000'000'000 + facts.st_ctim.tv_nsec};
}

}  // namespace vix

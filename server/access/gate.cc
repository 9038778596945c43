#include "server/access/gate.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "platform/digest.h"
#include "platform/text.h"
#include "proto/rpc/credentials.h"

namespace vix {
namespace {

constexpr size_t kLongestClientName = 64;

const char* Described(Role role) {
  switch (role) {
    case Role::kClient:
      return "a client's";
    case Role::kWorker:
      return "a worker's";
    case Role::kMonitor:
      return "a monitor's";
    case Role::kAdmin:
    case Role::kOwner:
      break;
  }
  return "an administrator's";
}

}  // namespace

Gate::Gate(const std::string& owners_token) : owners_hash_(DigestOf(owners_token).sha256) {}

absl::StatusOr<Caller> Gate::Admit(std::string_view authorization, std::string_view client) const {
  const auto owner = [&] {
    return Caller{.name = client.empty() ? "local" : ToUtf8(client.substr(0, kLongestClientName))};
  };
  if (tokens_ == nullptr && owners_hash_.empty()) return owner();
  if (!absl::StartsWithIgnoreCase({authorization.data(), authorization.size()}, kTokenScheme)) {
    return absl::UnauthenticatedError(
        "This server asks for a token. Give one with --token-file or VIX_TOKEN, or over HTTP as a Bearer.");
  }
  const std::string_view token = authorization.substr(sizeof kTokenScheme - 1);
  // The time that comparing hashes takes tells nothing of the token.
  if (tokens_ == nullptr && DigestOf(token).sha256 == owners_hash_) return owner();
  if (std::optional<Caller> caller = tokens_ == nullptr ? std::nullopt : tokens_->Find(token))
    return *std::move(caller);
  return absl::UnauthenticatedError("The server does not know this token. It may have been revoked.");
}

absl::Status Require(const Caller& caller, Role role) {
  if (caller.MayActAs(role)) return absl::OkStatus();
  return absl::PermissionDeniedError(
      absl::StrCat("That needs ", Described(role), " token, and this is ", Described(caller.role), "."));
}

}  // namespace vix

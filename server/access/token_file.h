// A data folder's list of tokens, tokens.json. It holds their hashes, so whoever reads it learns no token.
// Any number of processes may read and change it at once.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/access/caller.h"

namespace vix {

struct TokenRecord {
  std::string name;  // The owner of the jobs that the token submits.
  Role role = Role::kClient;
  std::string sha256;
  std::string created;  // In RFC 3339.
};

// Of the roles that a token can have: "client", "worker", "monitor" or "admin".
std::string TokenRoleName(Role role);
std::optional<Role> TokenRoleNamed(std::string_view name);

std::filesystem::path TokenFileIn(const std::filesystem::path& data);

// In the order in which they were added. A folder with no token file has none.
absl::StatusOr<std::vector<TokenRecord>> ListTokens(const std::filesystem::path& data);

// Returns the token, which is kept nowhere. Fails with kInvalidArgument for a name that is not plain, and with
// kAlreadyExists for one that has a token.
absl::StatusOr<std::string> AddToken(const std::filesystem::path& data, const std::string& name, Role role);

// Fails with kNotFound if the name has no token.
absl::Status RevokeToken(const std::filesystem::path& data, const std::string& name);

}  // namespace vix

#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/access/caller.h"
#include "server/access/tokens.h"

namespace vix {

// Tells who a call is from, for one way into the server.
class Gate {
 public:
  // With null, no token is asked for and none is looked at.
  explicit Gate(const Tokens* tokens) : tokens_(tokens) {}
  // Lets in only who has this token, as the owner.
  explicit Gate(const std::string& owners_token);

  // From the values of the two headers in proto/rpc/credentials.h. Fails with kUnauthenticated.
  absl::StatusOr<Caller> Admit(std::string_view authorization, std::string_view client) const;

 private:
  const Tokens* tokens_ = nullptr;
  std::string owners_hash_;
};

// Fails with kPermissionDenied.
absl::Status Require(const Caller& caller, Role role);

}  // namespace vix

#include "client/dial.h"

#include <cstdlib>

#include "kernel/base/status_macros.h"

namespace vix {

absl::StatusOr<std::unique_ptr<Connection>> Dial(const std::string& server, const std::string& token_file,
                                                 const std::string& authority_file, Observer& observer) {
  VIX_ASSIGN_OR_RETURN(const Credentials credentials, LoadCredentials(token_file, authority_file));
  const char* variable = secure_getenv("VIX_SERVER");
  const std::string named = server.empty() && variable != nullptr ? variable : server;
  if (named.empty()) {
    if (!token_file.empty() || !authority_file.empty()) {
      return absl::InvalidArgumentError(
          "--token-file and --ca are for another server. Name it with --server or VIX_SERVER.");
    }
    VIX_ASSIGN_OR_RETURN(const PrivateServer own, PrivateServer::FromEnvironment());
    return std::make_unique<Connection>(own, credentials, observer);
  }
  VIX_ASSIGN_OR_RETURN(const Address address, Address::Parse(named));
  return std::make_unique<Connection>(address, credentials, observer);
}

}  // namespace vix

#include "client/dial.h"

#include "kernel/base/status_macros.h"
#include "platform/environment.h"

namespace vix {

absl::StatusOr<std::unique_ptr<Connection>> Dial(const std::string& server, const std::string& token_file,
                                                 const std::string& authority_file, Observer& observer) {
  VIX_ASSIGN_OR_RETURN(const Credentials credentials, LoadCredentials(token_file, authority_file));
  const std::string named = server.empty() ? EnvironmentVariable("VIX_SERVER") : server;
  if (named.empty()) {
    if (!token_file.empty() || !authority_file.empty()) {
      return absl::InvalidArgumentError(
          "A token file (--token-file) and a certificate (--ca) are for another server. Name it (--server), or set "
          "VIX_SERVER.");
    }
    VIX_ASSIGN_OR_RETURN(const PrivateServer own, PrivateServer::FromEnvironment());
    return std::make_unique<Connection>(own, credentials, observer);
  }
  VIX_ASSIGN_OR_RETURN(const Address address, Address::Parse(named));
  return std::make_unique<Connection>(address, credentials, observer);
}

}  // namespace vix

#pragma once

#include <memory>
#include <string>

#include "client/connection.h"

namespace vix {

// To `server`, or else to $VIX_SERVER, or else to the private server. The files are as LoadCredentials takes them.
// Nothing is sent yet. Fails with kInvalidArgument.
absl::StatusOr<std::unique_ptr<Connection>> Dial(const std::string& server, const std::string& token_file,
                                                 const std::string& authority_file, Observer& observer);

}  // namespace vix

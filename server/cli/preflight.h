#pragma once

#include "absl/status/status.h"
#include "server/serve.h"

namespace vix {

// Checks, before anything listens or is written, that the server has the certificate and the tokens that its options
// call for. A refusal names the command that makes them. Logs a warning if the certificate has little time left.
absl::Status CheckCredentials(const ServerOptions& options);

}  // namespace vix

#pragma once

#include "client/cli/session.h"

namespace vix {

// Starts the private server if need be, and shows its web page in the user's browser.
absl::StatusOr<ExitCode> OpenPage(Session& session);

}  // namespace vix

// The command line of `submit KIND`.
#pragma once

#include "client/cli/flags.h"

namespace vix {

// Adds the kind's command to `submit`.
CLI::App& AddKind(CLI::App& submit, const JobKind& kind, Invocation& invocation);

// Completes `invocation` once that command has been parsed, and tells one model from many.
absl::Status ReadSubmission(const CLI::App& command, const JobKind& kind, Invocation& invocation);

}  // namespace vix

// `submit KIND DIR -o OUTDIR`: one job for each model in a tree, once or for as long as it is watched.
#pragma once

#include "absl/functional/function_ref.h"
#include "client/change_tracker.h"
#include "client/cli/arguments.h"
#include "client/cli/terminal.h"

namespace vix {

// Runs one job, writes its outputs and reports how it ended. Returns whether it succeeded.
using SubmitOne = absl::FunctionRef<bool(v1::JobRequest request, Outputs outputs, Footprint& footprint)>;

// Returns whether every job succeeded. With --watch it returns only to refuse the call.
absl::StatusOr<bool> SubmitFolder(const Invocation& invocation, Terminal& terminal, SubmitOne submit);

}  // namespace vix

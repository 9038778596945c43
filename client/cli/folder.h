// `submit KIND DIR -o OUTDIR` and `submit KIND FILE... -o OUTDIR`: one job for each model, once or for as long as the
// folder is watched.
#pragma once

#include "client/cli/session.h"

namespace vix {

// With --watch it returns only to refuse the call.
absl::StatusOr<ExitCode> SubmitMany(Session& session);

}  // namespace vix

#pragma once

#include <vector>

#include "client/connection.h"
#include "client/outputs.h"
#include "client/replacement.h"

namespace vix {

// Keeps `job` up to date until it has ended.
absl::Status Await(Connection& connection, v1::Job& job, Observer& observer);

// Awaits `job`, and downloads, checks and writes all that `outputs` asks for, or nothing. Returns what it wrote, which
// is nothing if the job does not succeed. If the server finds an artefact damaged, it runs the job again, and this
// waits for that too.
absl::StatusOr<std::vector<OutputFile>> Fetch(Connection& connection, v1::Job& job, const Outputs& outputs,
                                              Replacement& replacement, Observer& observer);

}  // namespace vix

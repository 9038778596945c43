#pragma once

#include <functional>
#include <vector>

#include "client/connection.h"
#include "client/outputs.h"
#include "client/replacement.h"

namespace vix {

// Keeps `job` up to date until it has ended.
absl::Status Await(Connection& connection, v1::Job& job, Observer& observer);

struct FetchOptions {
  bool keep_up_to_date = false;  // A file that has the right bytes is neither downloaded nor written.
  std::function<absl::Status(const OutputFile&)> approve;  // If set, it may refuse a file before any is written.
};

// Awaits `job`, and downloads, checks and writes all that `outputs` asks for, or nothing. Returns what it wrote, which
// is nothing if the job does not succeed. If the server finds an artefact damaged, it runs the job again, and this
// waits for that too.
absl::StatusOr<std::vector<OutputFile>> Fetch(Connection& connection, v1::Job& job, const Outputs& outputs,
                                              Replacement& replacement, Observer& observer,
                                              const FetchOptions& options = {});

}  // namespace vix

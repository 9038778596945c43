#pragma once

#include <cstdint>
#include <filesystem>

namespace vix::chaos {

struct RunOptions {
  int jobs = 2000;
  uint64_t seed = 1;
  std::filesystem::path programs;  // A folder with vixserver, vixworker and the scripted runner.
};

// Sends the jobs through a farm under faults, and prints what happened. Returns whether every promise held.
// The logs go in `folder`, and the server's data on `disk`, which must be small.
bool Run(const RunOptions& options, const std::filesystem::path& folder, const std::filesystem::path& disk);

}  // namespace vix::chaos

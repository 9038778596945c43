// What sbatch is given for one worker.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "platform/address.h"
#include "server/slurm/options.h"

namespace vix::slurm {

// The server that the workers are for.
struct Home {
  std::filesystem::path data;
  Address address;
  bool has_tokens = false;
};

struct Submission {
  // The same for every server on this host and data folder, so that one finds the workers of the last.
  std::string job_name;
  std::vector<std::string> arguments;
  std::string script;
  std::filesystem::path logs;
};

// Fails with kInvalidArgument if such workers could not reach the server, or could not be counted.
absl::StatusOr<Submission> PrepareSubmission(const SlurmOptions& options, const Home& home);

// Of the worker that Slurm's job `id` runs. Its log has the same name, and ".log".
std::string WorkerName(const std::string& id);

}  // namespace vix::slurm

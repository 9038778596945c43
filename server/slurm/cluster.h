// Slurm, through its commands: unlike its library, they stay compatible from one release to the next.
#pragma once

#include <chrono>
#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "platform/process.h"
#include "server/slurm/submission.h"

namespace vix::slurm {

// One of Slurm's jobs, as squeue lists it.
struct Allocation {
  std::string id;
  std::string state;  // Such as PENDING or NODE_FAIL.
  Ending ending;
  std::string node;
  std::string reason;

  // A state that this does not know has not ended, so it counts against the limit.
  bool HasEnded() const;
};

// Reads lines of "ID|STATE|WAIT STATUS|NODE|REASON". The oldest comes first.
absl::StatusOr<std::vector<Allocation>> ParseAllocations(const std::string& text);

// Each call ends within `patience`, or as soon as `stop` is requested. A failure quotes what the command printed.
class Cluster {
 public:
  // Looks for sbatch, squeue and scancel in `path`, a list of folders like $PATH.
  static absl::StatusOr<Cluster> Find(const std::string& path, std::chrono::milliseconds patience);

  // This user's jobs of that name. Slurm forgets one some minutes after it has ended.
  absl::StatusOr<std::vector<Allocation>> List(const std::string& job_name, const std::stop_token& stop) const;
  // Returns the job's id. After a failure, the job may exist all the same.
  absl::StatusOr<std::string> Submit(const Submission& submission, const std::stop_token& stop) const;
  // Spares any that has started meanwhile.
  absl::Status CancelPending(const std::vector<std::string>& ids, const std::stop_token& stop) const;

 private:
  absl::StatusOr<std::string> Run(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                                  const std::string& input, const std::stop_token& stop) const;

  std::filesystem::path sbatch_;
  std::filesystem::path squeue_;
  std::filesystem::path scancel_;
  std::chrono::milliseconds patience_{0};
};

}  // namespace vix::slurm

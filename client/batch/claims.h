#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "client/batch/plan.h"

namespace vix {

// Keeps a batch's jobs off each other's files where the plan can't tell: the names of a model's textures, and of what
// goes in a folder, are known only once the job has ended. Any thread may call it.
class PathClaims {
 public:
  explicit PathClaims(const std::vector<PlannedJob>& jobs);

  // Fails if `file` is an input of the batch, or another job has other bytes for it.
  absl::Status Claim(size_t job, const OutputFile& file);

 private:
  struct Holder {
    size_t job = 0;
    std::string sha256;  // Empty for an input.
  };

  std::string Whole(const std::filesystem::path& path) const { return (here_ / path).lexically_normal(); }

  const std::vector<PlannedJob>& jobs_;
  std::filesystem::path here_;
  std::mutex mutex_;
  std::unordered_map<std::string, Holder> holders_;
};

}  // namespace vix

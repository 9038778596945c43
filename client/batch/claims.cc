#include "client/batch/claims.h"

#include "absl/strings/str_cat.h"
#include "platform/file.h"

namespace vix {

PathClaims::PathClaims(const std::vector<PlannedJob>& jobs) : jobs_(jobs), here_(Resolved(".")) {
  for (size_t job = 0; job < jobs.size(); ++job) {
    for (const std::filesystem::path& input : jobs[job].outputs.inputs)
      holders_.emplace(Whole(input), Holder{.job = job});
  }
}

absl::Status PathClaims::Claim(size_t job, const OutputFile& file) {
  const std::string& sha256 = file.artefact.digest().sha256();
  const std::lock_guard lock(mutex_);
  const Holder& holder = holders_.emplace(Whole(file.path), Holder{job, sha256}).first->second;
  const bool is_input = holder.sha256.empty();
  if (!is_input && (holder.job == job || holder.sha256 == sha256)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "Can't write ", file.path.native(), ": it is ", is_input ? "an input" : "also an output", " of the job for ",
      jobs_[holder.job].outputs.models.front().native(), ". Choose another name or folder."));
}

}  // namespace vix

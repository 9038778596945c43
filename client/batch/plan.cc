#include "client/batch/plan.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "proto/files.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostShown = 50;

// Resolves each folder once, as thousands of files may share it.
class Destinations {
 public:
  std::string Of(const fs::path& path) {
    std::error_code absent;
    const fs::path name = path.filename();
    if (name.empty() || name == "." || name == ".." || fs::is_symlink(path, absent)) return Resolved(Destination(path));
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path());
    if (is_new) folder->second = Resolved(path.parent_path());
    return folder->second / name;
  }

 private:
  std::map<std::string, fs::path> folders_;
};

}  // namespace

void Mistakes::Add(const std::string& mistake) {
  if (seen_.insert(mistake).second && shown_.size() < kMostShown) shown_.push_back(mistake);
}

bool Mistakes::Check(const absl::Status& status) {
  if (!status.ok()) Add(std::string(status.message()));
  return status.ok();
}

absl::Status Mistakes::ToStatus() const {
  if (seen_.empty()) return absl::OkStatus();
  if (seen_.size() == 1) return absl::InvalidArgumentError(shown_.front());
  const size_t hidden = seen_.size() - shown_.size();
  return absl::InvalidArgumentError(
      absl::StrCat("There are ", seen_.size(), " mistakes:\n  ", absl::StrJoin(shown_, "\n  "),
                   hidden > 0 ? absl::StrCat("\n  and ", hidden, " more.") : "", "\nNothing was submitted."));
}

void AddAssetSettings(SettingsSources sources, const Roots& roots, PlannedJob& job) {
  sources.shared = true;
  for (const v1::File* file : NamedFiles(job.request)) job.outputs.inputs.emplace_back(file->name());
  job.fault = ApplySettingsFiles(sources, roots, job.request, job.outputs);
}

void CheckClashes(const std::vector<PlannedJob>& jobs, Mistakes& mistakes) {
  Destinations destinations;
  std::map<std::string, const PlannedJob*> readers;
  for (const PlannedJob& job : jobs) {
    for (const fs::path& input : job.outputs.inputs) readers.emplace(destinations.Of(input), &job);
  }
  std::map<std::string, const PlannedJob*> writers;
  for (const PlannedJob& job : jobs) {
    std::vector<fs::path> outputs = job.outputs.models;
    for (const auto& [name, path] : job.outputs.extras) outputs.push_back(path);
    for (const fs::path& output : outputs) {
      const std::string destination = destinations.Of(output);
      if (const auto reader = readers.find(destination); reader != readers.end()) {
        mistakes.Add(job.place, absl::StrCat("the output ", output.native(), " is an input of ",
                                             reader->second == &job ? "the job" : reader->second->place, "."));
      }
      const PlannedJob& first = *writers.emplace(destination, &job).first->second;
      if (&first == &job) continue;
      mistakes.Add(
          job.place,
          first.place == job.place
              ? absl::StrCat("several jobs of the matrix write ", output.native(),
                             ". Give the path a {NAME} for each of the matrix's keys, and values whose names differ.")
              : absl::StrCat(output.native(), " is also the output of ", first.place, "."));
    }
  }
}

}  // namespace vix

// The jobs of a batch, before any is sent.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/asset_settings.h"
#include "client/outputs.h"

namespace vix {

struct PlannedJob {
  v1::JobRequest request;  // Its files are named by their paths, and have no digests yet.
  Outputs outputs;
  int priority = 0;
  std::string place;   // Where it was asked for: "jobs.json, job 2, line 7".
  absl::Status fault;  // Why it fails without being sent, such as a broken settings file.
};

// What is wrong with a call, gathered so that the user can mend it all at once.
class Mistakes {
 public:
  // Each counts once, as a matrix would repeat it.
  void Add(const std::string& mistake);
  void Add(const std::string& place, const std::string& cause) { Add(place + ": " + cause); }
  // Returns whether `status` is OK.
  bool Check(const absl::Status& status);

  // kInvalidArgument with a line for each of the first few, if there are any.
  absl::Status ToStatus() const;

 private:
  std::set<std::string> seen_;
  std::vector<std::string> shown_;
};

// Lists the job's files among its outputs' inputs, and applies its settings files. A failure becomes its fault.
void AddAssetSettings(SettingsSources sources, const Roots& roots, PlannedJob& job);

// Finds two jobs with one output, and an output that is an input of any job.
void CheckClashes(const std::vector<PlannedJob>& jobs, Mistakes& mistakes);

}  // namespace vix

// Gives a result's artefacts the user's names.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "vix/v1/job.pb.h"

namespace vix {

struct OutputFile {
  v1::Artefact artefact;
  std::filesystem::path path;
  std::map<std::string, std::string> renames;  // What the artefacts that it refers to are to be called in it.
  bool kept = false;                           // It had the right bytes already, and was left alone.
};

// Of the `output` of a setting.
inline bool IsFolderOutput(const std::string& output) { return output.ends_with('/'); }

// Each of `models` is in the format of its extension, or a folder. `extras` are by the `output` of the setting that
// asks for them. Lists each file after those that it refers to, and touches no disk.
absl::StatusOr<std::vector<OutputFile>> PlanFiles(const std::vector<std::filesystem::path>& models,
                                                  const std::map<std::string, std::filesystem::path>& extras,
                                                  const v1::Result& result);

}  // namespace vix

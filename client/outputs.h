// Puts a job's artefacts where the user wants them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "vix/v1/job.pb.h"

namespace vix {

struct Outputs {
  std::vector<std::filesystem::path> models;            // Each in the format of its extension.
  std::map<std::string, std::filesystem::path> extras;  // By the `output` of the setting that asks for them.
  std::vector<std::filesystem::path> inputs;            // The files that no output may replace.
};

// Finds what would go wrong in writing, before any work is done. `formats` are those on offer. Fails with
// kInvalidArgument.
absl::Status CheckOutputs(const Outputs& outputs, const std::vector<std::string>& formats);

// The inputs of a job that was submitted earlier, perhaps from another folder. Its source is known by its name and
// contents, where the request says it is or beside an output.
std::vector<std::filesystem::path> FindInputs(const Outputs& outputs, const v1::JobRequest& request);

struct OutputFile {
  v1::Artefact artefact;
  std::filesystem::path path;
  std::map<std::string, std::string> renames;  // What the artefacts that it refers to are to be called in it.
};

// Lists each file after those that it refers to.
absl::StatusOr<std::vector<OutputFile>> PlanOutputs(const Outputs& outputs, const v1::Result& result);

// Writes all the files or none, making folders as needed. A link is written through, and a file keeps its
// permissions. `contents` has each artefact's bytes, by its name.
absl::Status WriteOutputs(const std::vector<OutputFile>& files, const std::map<std::string, std::string>& contents);

}  // namespace vix

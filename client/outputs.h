// Decides where a job's artefacts go.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/artefact_names.h"
#include "proto/outputs/plan.h"

namespace vix {

struct Outputs {
  std::vector<std::filesystem::path> models;            // Each in the format of its extension, or folders.
  std::map<std::string, std::filesystem::path> extras;  // By the `output` of the setting that asks for them.
  std::vector<std::filesystem::path> inputs;            // The files that no output may replace.
};

// Whether a job of these formats writes a folder of files.
template <typename Formats>
bool WritesFolder(const Formats& formats) {
  return formats.size() == 1 && *formats.begin() == kFolderFormat;
}

// Fails with kInvalidArgument unless `path` ends in one of the `allowed` extensions.
absl::Status CheckExtension(const std::filesystem::path& path, const std::vector<std::string>& allowed);

// Finds what would go wrong in writing, before any work is done. `formats` are those on offer. Fails with
// kInvalidArgument.
absl::Status CheckOutputs(const Outputs& outputs, const std::vector<std::string>& formats);

// The inputs of a job that was submitted earlier, perhaps from another folder. Its source is known by its name and
// contents, where the request says it is or beside an output.
std::vector<std::filesystem::path> FindInputs(const Outputs& outputs, const v1::JobRequest& request);

// As PlanFiles does, and fails if one would replace an input.
absl::StatusOr<std::vector<OutputFile>> PlanOutputs(const Outputs& outputs, const v1::Result& result);

// For one of many models, where the extra `name` goes: out/chair.glb and thumbnail.png give out/chair.thumbnail.png.
std::filesystem::path NamedAfter(const std::filesystem::path& model, const std::filesystem::path& name);

// The file that writing to `path` changes, once its missing folders are made. Links are followed, even to nothing.
std::filesystem::path Destination(const std::filesystem::path& path);

// Passes if nothing is at `path`, or a file that the user may change.
absl::Status CheckReplaceable(const std::filesystem::path& path);

}  // namespace vix

// Adds the settings that live with a model to those of the command line.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "client/outputs.h"
#include "client/references.h"

namespace vix {

struct SettingsSources {
  std::filesystem::path file;  // If given, it is the only file.
  bool ignore_files = false;
  std::set<std::string> unset;  // The settings for which no file's value counts.
  // When a whole tree is submitted, its top. The vix.json of each folder from there down applies.
  std::filesystem::path top;
  // Many jobs may share a file, so an output that it names is named after each job's own.
  bool shared = false;
};

// The files that apply to `model` if they exist, the strongest first.
std::vector<std::filesystem::path> SettingsFilesFor(const std::filesystem::path& model, const SettingsSources& sources);

// Gives each setting that `request` lacks its value from the strongest file that has one, and says so in the request's
// warnings. A file that was not asked for by name may name only paths in its own folder or in `roots`.
// `outputs` has a model. Fails with kInvalidArgument.
absl::Status ApplySettingsFiles(const SettingsSources& sources, const Roots& roots, v1::JobRequest& request,
                                Outputs& outputs);

}  // namespace vix

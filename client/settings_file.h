// Reads one file of settings. docs/cli.md describes its form.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/loose_json.h"
#include "proto/settings/schema.h"

namespace vix {

struct FileSetting {
  Setting setting;  // Of the kind's message, or of v1::RunSettings.
  bool of_run = false;
  // Each as the setting's flag would take it, and valid. None for null. For an output: true, false or a path.
  std::vector<std::string> values;
  std::string place;  // "chair.vix.json, line 3".
};

// What the file says to jobs of `kind`: first that kind's section, and then the flat keys. All of the file is checked.
// Fails with kInvalidArgument, giving the file, the line and the cause.
absl::StatusOr<std::vector<FileSetting>> ReadSettingsFile(const std::filesystem::path& path, const JobKind& kind);

// One setting in another kind of file, which failures call `file`. With `any_kind`, a setting of another kind is no
// error, and gives nothing.
absl::StatusOr<std::optional<FileSetting>> ReadSetting(const LooseJson& member, const std::string& file,
                                                       const JobKind& kind, bool any_kind);

// Fails unless `member` gives a version that this build reads.
absl::Status CheckFileVersion(const LooseJson& member, const std::string& file);

}  // namespace vix

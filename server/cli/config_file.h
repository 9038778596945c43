#pragma once

#include <filesystem>

#include "absl/status/status.h"

namespace CLI {
class App;
}

namespace vix {

// Gives each option of `app` that the command line left out its value from a TOML file, whose keys are the options'
// names. A value whose type is named FILE or DIR, or that is a unix:PATH, is relative to the file.
// Fails with kInvalidArgument, naming the line.
absl::Status ApplyConfigFile(const std::filesystem::path& path, CLI::App& app);

}  // namespace vix

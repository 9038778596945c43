// What the commands' parsers share: flags that hold text, and the flags of settings.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "client/cli/arguments.h"
#include "proto/settings/schema.h"

namespace vix {

inline constexpr int kHelpColumn = 34;

// An option that takes one value each time it is given, and keeps them all as text.
CLI::Option* AddValue(CLI::App& command, const std::string& flags, const std::string& placeholder,
                      const std::string& help);

// Lets the command take any number of words that are not flags, each exactly as it was typed.
void AddWords(CLI::App& command, const std::string& name, const std::string& help);
bool TakesWords(const CLI::App& command);
std::vector<std::string> WordsOf(const CLI::App& command);

// "DIR" or "FILE.png", for the `output` of a setting.
std::string OutputPlaceholder(const std::string& output);

// Those of every command: the server, the credentials and --json.
void AddSharedFlags(CLI::App& command, Invocation& invocation);

void AddSetting(CLI::App& command, const Setting& setting, const std::string& group);
absl::Status ReadSettings(const CLI::App& command, pb::Message& settings, Invocation& invocation);

// Those of every command that submits jobs, of whatever kind.
void AddSubmissionFlags(CLI::App& command, Invocation& invocation);
void AddRunFlags(CLI::App& command);
absl::Status ReadSubmissionFlags(const CLI::App& command, Invocation& invocation);

}  // namespace vix

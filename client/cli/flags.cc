#include "client/cli/flags.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"
#include "proto/files.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

constexpr size_t kHelpWidth = 120;
constexpr char kMore[] = "...";

bool IsFirstWord(const CLI::Option* option) { return option->get_name().ends_with(kMore); }

std::string Wrapped(std::string help) {
  constexpr size_t kRoom = kHelpWidth - kHelpColumn;
  for (size_t start = 0; help.size() - start > kRoom;) {
    const size_t gap = help.rfind(' ', start + kRoom);
    if (gap == std::string::npos || gap < start) break;
    help[gap] = '\n';
    start = gap + 1;
  }
  return help;
}

std::string HelpFor(const Setting& setting) {
  const v1::Setting& options = setting.options();
  std::vector<std::string> facts;
  if (options.has_min() && options.has_max())
    facts.push_back(absl::StrFormat("%.10g to %.10g", options.min(), options.max()));
  if (!options.default_value().empty() && options.default_value() != "false")
    facts.push_back("default " + options.default_value());
  if (options.required()) facts.emplace_back("required");
  if (setting.field->is_repeated()) facts.emplace_back("may repeat");
  if (const std::optional<Setting> needed = setting.Needed()) facts.push_back("needs " + needed->Flag());
  return facts.empty() ? options.help() : absl::StrCat(options.help(), " (", absl::StrJoin(facts, "; "), ")");
}

std::string Negation(const Setting& setting) { return "--no" + setting.Flag().substr(1); }

}  // namespace

CLI::Option* AddValue(CLI::App& command, const std::string& flags, const std::string& placeholder,
                      const std::string& help) {
  return command.add_option(flags, CLI::callback_t(), Wrapped(help))->type_name(placeholder)->take_all();
}

// CLI11's own lists would split a word such as "[a,b]", which is a fair name for a file. So this option takes the first
// word, and the others are left over.
void AddWords(CLI::App& command, const std::string& name, const std::string& help) {
  command.add_option(name + kMore, CLI::callback_t(), help)->type_name("");
}

bool TakesWords(const CLI::App& command) { return !command.get_options(IsFirstWord).empty(); }

std::vector<std::string> WordsOf(const CLI::App& command) {
  std::vector<std::string> words = command.get_options(IsFirstWord).front()->results();
  std::ranges::copy(command.remaining(), std::back_inserter(words));
  return words;
}

std::string OutputPlaceholder(const std::string& output) {
  return output.ends_with('/') ? "DIR" : "FILE." + ExtensionOf(output);
}

void AddSharedFlags(CLI::App& command, Invocation& invocation) {
  command.add_option("--server", invocation.server, "The server to use, in place of VIX_SERVER or the private one")
      ->type_name("HOST:PORT|unix:PATH");
  command.add_option("--token-file", invocation.token_file, "Your token, in place of VIX_TOKEN or VIX_TOKEN_FILE")
      ->type_name("FILE");
  command.add_option("--ca", invocation.authority_file, "The server's certificate, in place of VIX_CA")
      ->type_name("FILE");
  command.add_flag("--json", invocation.json, "Print one JSON object");
}

void AddSetting(CLI::App& command, const Setting& setting, const std::string& group) {
  const std::string& output = setting.options().output();
  if (output.empty() && setting.field->cpp_type() == pb::FieldDescriptor::CPPTYPE_BOOL) {
    command.add_flag(setting.Flag())->description(Wrapped(HelpFor(setting)))->group(group);
  } else {
    AddValue(command, setting.Flag(), output.empty() ? Placeholder(setting) : OutputPlaceholder(output),
             HelpFor(setting))
        ->group(group);
  }
  command.add_flag(Negation(setting))->group("");
}

absl::Status ReadSettings(const CLI::App& command, pb::Message& settings, Invocation& invocation) {
  for (const Setting& setting : SettingsOf(*settings.GetDescriptor())) {
    const std::string& output = setting.options().output();
    if (command.count(Negation(setting)) > 0) {
      invocation.settings.unset.insert(setting.name());
      if (command.count(setting.Flag()) > 0) {
        return absl::InvalidArgumentError(
            absl::StrCat("Give ", setting.Flag(), " or ", Negation(setting), ", not both."));
      }
    }
    for (const std::string& text : command[setting.Flag()]->results()) {
      if (!output.empty()) invocation.outputs.extras[output] = text;
      VIX_RETURN_IF_ERROR(SetFromText(setting, output.empty() ? text : "true", settings));
    }
  }
  return absl::OkStatus();
}

void AddSubmissionFlags(CLI::App& command, Invocation& invocation) {
  AddValue(command, "--root", "DIR",
           "Also send files that a model refers to in this folder, not only in its own (may repeat)");
  AddValue(command, "--settings", "FILE", "Take settings from this file, and from no other");
  command.add_flag("--no-settings", invocation.settings.ignore_files, "Take settings from no file");
  command
      .add_option("--priority", invocation.priority,
                  "Your jobs run highest first; below 0, after others' too (-100 to 100; default 0)")
      ->type_name("N")
      ->check(CLI::Range(-100, 100).description(""));
  command.add_flag("--detach", invocation.detach,
                   "Print an id and return; `fetch` or `batch fetch` writes the results");
}

void AddRunFlags(CLI::App& command) {
  for (const Setting& setting : SettingsOf(*v1::RunSettings::descriptor())) AddSetting(command, setting, "Running");
}

absl::Status ReadSubmissionFlags(const CLI::App& command, Invocation& invocation) {
  VIX_RETURN_IF_ERROR(ReadSettings(command, *invocation.request.mutable_run(), invocation));
  for (const std::string& file : command["--settings"]->results()) {
    if (file.empty() || !invocation.settings.file.empty())
      return absl::InvalidArgumentError("--settings takes one file.");
    if (invocation.settings.ignore_files)
      return absl::InvalidArgumentError("Give --settings or --no-settings, not both.");
    invocation.settings.file = file;
  }
  for (const std::string& root : command["--root"]->results()) {
    if (std::error_code absent; !std::filesystem::is_directory(root, absent)) {
      return absl::InvalidArgumentError(absl::StrCat("--root takes a folder, and '", root, "' is not one."));
    }
    invocation.roots.push_back(Resolved(root));
  }
  return absl::OkStatus();
}

}  // namespace vix

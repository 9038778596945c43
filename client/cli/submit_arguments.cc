#include "client/cli/submit_arguments.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"

namespace vix {
namespace {

constexpr char kUsualFormat[] = "glb";

constexpr char kAboutSettingsFiles[] =
    R"(NAME.vix.json beside a model, and vix.json in its folder, apply by themselves: {"height": 1.8}.
Flags win, and --no-SETTING sets aside what the files say of one, as in --no-height.
)";

// The settings of a step that must be asked for have a heading of their own.
std::string Heading(const Setting& setting) {
  const std::optional<Setting> needed =
      setting.groups.empty() ? std::nullopt : Setting{.field = setting.groups.front()}.Needed();
  return needed ? "With " + needed->Flag() : "Settings";
}

std::string DefaultFormat(const JobKind& kind) {
  const auto& formats = kind.options().formats();
  return formats.empty() || std::ranges::count(formats, kUsualFormat) > 0 ? kUsualFormat : formats[0];
}

bool IsFolder(const std::string& path) {
  std::error_code absent;
  return path.ends_with('/') || std::filesystem::is_directory(path, absent);
}

bool NamesModel(const std::string& output, const JobKind& kind) {
  return std::ranges::count(kind.options().formats(), ExtensionOf(output)) > 0;
}

absl::Status ReadOneModel(const CLI::App& command, const JobKind& kind, Invocation& invocation) {
  v1::JobRequest& request = invocation.request;
  Outputs& outputs = invocation.outputs;
  if (command.count("--format") > 0) {
    return absl::InvalidArgumentError(
        "--format is for a folder or many models. For one, the extension of -o chooses it.");
  }
  request.mutable_source()->set_name(invocation.words.front());
  for (const std::string& path : command["--output"]->results()) {
    outputs.models.emplace_back(path);
    request.add_formats(WritesFolder(kind.options().formats()) ? std::string(kFolderFormat) : ExtensionOf(path));
  }
  for (const v1::File* file : NamedFiles(request)) outputs.inputs.emplace_back(file->name());
  return CheckOutputs(outputs, {kind.options().formats().begin(), kind.options().formats().end()});
}

absl::Status ReadManyModels(const CLI::App& command, const JobKind& kind, Invocation& invocation) {
  const std::vector<std::string>& inputs = invocation.words;
  const auto folder = std::ranges::find_if(inputs, IsFolder);
  if (folder != inputs.end() && inputs.size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat(*folder, " is a folder. Give one folder, or only models."));
  }
  const std::vector<std::string>& outputs = command["--output"]->results();
  if (outputs.size() != 1 || outputs[0].empty() || NamesModel(outputs[0], kind)) {
    return absl::InvalidArgumentError(
        folder != inputs.end()
            ? absl::StrCat(*folder, " is a folder, so give one folder for its results: -o DIR.")
            : absl::StrCat("'", inputs.back(),
                           "' is one of several models, so give one folder for their results: -o DIR."));
  }
  if (invocation.watch && invocation.detach) return absl::InvalidArgumentError("Give --watch or --detach, not both.");
  const auto& allowed = kind.options().formats();
  for (const std::string& given : command["--format"]->results()) {
    const std::string format = ExtensionOf("name." + given);
    if (std::ranges::count(allowed, format) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("--format takes one of ", absl::StrJoin(allowed, ", "), ", not '", given, "'."));
    }
    invocation.request.add_formats(format);
  }
  if (invocation.request.formats().empty()) invocation.request.add_formats(DefaultFormat(kind));
  invocation.verb = Verb::kSubmitMany;
  if (folder != inputs.end()) invocation.settings.top = *folder;
  invocation.output_folder = outputs[0];
  return absl::OkStatus();
}

}  // namespace

CLI::App& AddKind(CLI::App& submit, const JobKind& kind, Invocation& invocation) {
  const v1::Kind& options = kind.options();
  CLI::App& command = *submit.add_subcommand(kind.name(), options.help());
  AddWords(command, "INPUT", "A model, several models, or a folder of models");
  const bool folder = WritesFolder(options.formats());
  AddValue(command, "-o,--output", folder ? "DIR" : "OUTPUT",
           folder ? "The folder to write to; for many models, it gets a folder for each"
                  : "Where to write: ." + absl::StrJoin(options.formats(), ", .") +
                        " (may repeat); for many models, a folder");
  AddSubmissionFlags(command, invocation);
  AddSharedFlags(command, invocation);
  AddValue(command, "--format", absl::StrJoin(options.formats(), "|"),
           "What to write for each model (default " + DefaultFormat(kind) + "; may repeat)")
      ->group(folder ? "" : "For many models");
  command.add_flag("--watch", invocation.watch, "Go on, and take whatever lands or changes in the folder")
      ->group("For many models");
  for (const Setting& setting : kind.Settings()) AddSetting(command, setting, Heading(setting));
  AddRunFlags(command);

  std::string examples = absl::StrCat(kAboutSettingsFiles, "\nExamples:");
  for (const std::string& example : options.examples())
    absl::StrAppend(&examples, "\n  vixclient submit ", kind.name(), " ", example);
  command.footer(examples);
  return command;
}

absl::Status ReadSubmission(const CLI::App& command, const JobKind& kind, Invocation& invocation) {
  const std::vector<std::string>& inputs = invocation.words;
  if (inputs.empty() || std::ranges::count(inputs, "") > 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("Name a model: vixclient submit ", kind.name(), " INPUT -o OUTPUT."));
  }
  VIX_RETURN_IF_ERROR(ReadSettings(command, kind.Select(*invocation.request.mutable_settings()), invocation));
  VIX_RETURN_IF_ERROR(ReadSubmissionFlags(command, invocation));
  if (invocation.watch && !IsFolder(inputs[0])) {
    return absl::InvalidArgumentError(absl::StrCat("--watch is for a folder, and ", inputs[0], " is not one."));
  }
  // A pattern such as *.obj may match only one model, and the call must still mean the same.
  const std::vector<std::string>& outputs = command["--output"]->results();
  const bool into_folder = !WritesFolder(kind.options().formats()) && outputs.size() == 1 && IsFolder(outputs[0]) &&
                           !NamesModel(outputs[0], kind);
  return inputs.size() > 1 || IsFolder(inputs[0]) || into_folder ? ReadManyModels(command, kind, invocation)
                                                                 : ReadOneModel(command, kind, invocation);
}

}  // namespace vix

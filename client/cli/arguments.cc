#include "client/cli/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/catalogue.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/build_id.h"
#include "proto/files.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr int kHelpColumn = 34;
constexpr size_t kHelpWidth = 120;
constexpr char kUsualFormat[] = "glb";

constexpr char kAboutSettingsFiles[] =
    R"(NAME.vix.json beside a model, and vix.json in its folder, apply by themselves: {"height": 1.8}.
Flags win, and --no-SETTING sets aside what the files say of one, as in --no-height.
)";

constexpr char kOverview[] = R"(Examples:
  vixclient submit retopo statue.glb -o statue.obj --quads 5000
  vixclient submit import knight.fbx -o knight.glb
  vixclient submit import --help
  id=$(vixclient submit retopo scan.ply -o scan.obj --detach) && vixclient fetch $id -o scan.obj

With no --server and no VIX_SERVER, a private server starts by itself, under VIX_HOME (default ~/.cache/vix).
Exit 0: all was made. Exit 1: the job failed, and nothing was written. Exit 2: the call was wrong.)";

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

// An option that takes one value each time it is given, and keeps them all as text.
CLI::Option* AddValue(CLI::App& command, const std::string& flags, const std::string& placeholder,
                      const std::string& help) {
  return command.add_option(flags, CLI::callback_t(), Wrapped(help))->type_name(placeholder)->take_all();
}

std::string OutputPlaceholder(const std::string& output) {
  return output.ends_with('/') ? "DIR" : "FILE." + ExtensionOf(output);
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

// The settings of a step that must be asked for have a heading of their own.
std::string Heading(const Setting& setting) {
  const std::optional<Setting> needed =
      setting.groups.empty() ? std::nullopt : Setting{.field = setting.groups.front()}.Needed();
  return needed ? "With " + needed->Flag() : "Settings";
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

// The settings of any kind that ask for one more artefact, by their flags.
std::map<std::string, Setting> OutputSettings() {
  std::map<std::string, Setting> found;
  for (const JobKind& kind : JobKinds()) {
    for (const Setting& setting : kind.Settings()) {
      if (!setting.options().output().empty()) found.emplace(setting.Flag(), setting);
    }
  }
  return found;
}

std::string DefaultFormat(const JobKind& kind) {
  const auto& formats = kind.options().formats();
  return formats.empty() || std::ranges::count(formats, kUsualFormat) > 0 ? kUsualFormat : formats[0];
}

std::string Subcommands(const CLI::App& command) {
  return absl::StrJoin(command.get_subcommands({}), ", ",
                       [](std::string* out, const CLI::App* each) { *out += each->get_name(); });
}

std::string Flags(const CLI::App& command) {
  return absl::StrJoin(command.get_options([](const CLI::Option* option) {
    return option->nonpositional() && !option->get_group().empty();
  }),
                       ", ", [](std::string* out, const CLI::Option* option) { *out += option->get_name(); });
}

// CLI11 would refuse these without saying what is allowed.
absl::Status RefuseLeftovers(const CLI::App& command) {
  std::vector<std::string> leftovers = command.remaining();
  std::erase(leftovers, "--");
  const std::string& name = command.get_name();
  if (!command.get_subcommands({}).empty() && command.get_subcommands().empty()) {
    return absl::InvalidArgumentError(absl::StrCat(name, " takes one of: ", Subcommands(command),
                                                   leftovers.empty() ? "" : "; not '" + leftovers[0] + "'",
                                                   ". Try --help."));
  }
  if (const auto flag = std::ranges::find_if(leftovers, [](const std::string& word) { return word.starts_with('-'); });
      flag != leftovers.end()) {
    return absl::InvalidArgumentError(absl::StrCat(name, " has no flag ", *flag, ". It has ", Flags(command), "."));
  }
  if (!leftovers.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", leftovers[0], "' is one argument too many for ", name, ". Try --help."));
  }
  return command.get_subcommands().empty() ? absl::OkStatus() : RefuseLeftovers(*command.get_subcommands()[0]);
}

class Parser {
 public:
  Parser() : app_("Sends models to Vix and writes what comes back.", "vixclient") {
    app_.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(kHelpColumn);
    app_.set_version_flag("--version", absl::StrCat("vixclient ", Version(), ", build ", BuildId()));
    AddSharedFlags(app_);

    CLI::App& submit = AddCommand(Verb::kSubmit, "submit", "Run a job and write its result");
    for (const JobKind& kind : JobKinds()) AddKind(submit, kind);
    AddCommand(Verb::kJobs, "jobs", "List jobs, newest first")
        .add_option("--limit", invocation_.limit, "How many to list (default 20)")
        ->type_name("N")
        ->check(CLI::Range(1, 1'000'000).description(""));
    AddJobCommand(Verb::kStatus, "status", "Show a job as it is now");
    AddJobCommand(Verb::kWatch, "watch", "Wait for a job to end");
    CLI::App& fetch = AddJobCommand(Verb::kFetch, "fetch", "Wait for a job and write its result");
    AddValue(fetch, "-o,--output", "OUTPUT",
             "Where to write, in a format that the job was submitted with (may repeat)");
    for (const auto& [flag, setting] : OutputSettings()) {
      AddValue(fetch, flag, OutputPlaceholder(setting.options().output()),
               "Where to write it, if the job was submitted with " + flag);
    }
    AddJobCommand(Verb::kCancel, "cancel", "Cancel a job");
    AddCommand(Verb::kPrint, "catalogue", "List the built-in garments and outfits");
    AddCommand(Verb::kWorkers, "workers", "List the server's workers");
    AddCommand(Verb::kShutdown, "shutdown", "Stop the server; unfinished jobs run when it next starts")
        .add_flag("--drain", invocation_.drain, "Let running jobs end first");
    app_.footer(kOverview);  // Last, or the subcommands would inherit it.
  }

  absl::StatusOr<Invocation> Parse(const std::vector<std::string>& arguments) && {
    try {
      app_.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
      return Invocation{.text = Help()};
    } catch (const CLI::CallForVersion& version) {
      return Invocation{.text = absl::StrCat(version.what(), "\n")};
    } catch (const CLI::ParseError& error) {
      return absl::InvalidArgumentError(absl::StrCat(error.what(), ". Try --help."));
    }
    VIX_RETURN_IF_ERROR(RefuseLeftovers(app_));

    const CLI::App& command = *app_.get_subcommands()[0];
    invocation_.verb = verbs_.at(&command);
    if (command.get_option_no_throw("ID") != nullptr &&
        (invocation_.id.empty() || ToUtf8(invocation_.id) != invocation_.id)) {
      return absl::InvalidArgumentError(command.get_name() + " takes a job's ID. `vixclient jobs` lists them.");
    }
    if (invocation_.verb == Verb::kSubmit) VIX_RETURN_IF_ERROR(ReadSubmission(*command.get_subcommands()[0]));
    if (invocation_.verb == Verb::kPrint) invocation_.text = CatalogueText(invocation_.json);
    if (invocation_.verb == Verb::kFetch) ReadFetch(command);
    return std::move(invocation_);
  }

 private:
  void AddSharedFlags(CLI::App& command) {
    command.add_option("--server", invocation_.server, "The server to use, in place of VIX_SERVER or the private one")
        ->type_name("HOST:PORT|unix:PATH");
    command.add_flag("--json", invocation_.json, "Print one JSON object");
  }

  CLI::App& AddCommand(Verb verb, const std::string& name, const std::string& help) {
    CLI::App& command = *app_.add_subcommand(name, help);
    verbs_[&command] = verb;
    AddSharedFlags(command);
    return command;
  }

  CLI::App& AddJobCommand(Verb verb, const std::string& name, const std::string& help) {
    CLI::App& command = AddCommand(verb, name, help);
    command.add_option("ID", invocation_.id, "The job's id")->type_name("");
    return command;
  }

  void AddKind(CLI::App& submit, const JobKind& kind) {
    const v1::Kind& options = kind.options();
    CLI::App& command = *submit.add_subcommand(kind.name(), options.help());
    kinds_[&command] = kind;
    command.add_option("INPUT", input_, "The model, or a folder of models")->type_name("");
    const bool folder = WritesFolder(options.formats());
    AddValue(command, "-o,--output", folder ? "DIR" : "OUTPUT",
             folder ? "The folder to write to; for a folder of models, it gets a folder for each"
                    : "Where to write: ." + absl::StrJoin(options.formats(), ", .") +
                          " (may repeat); for a folder, another folder");
    AddValue(command, "--root", "DIR",
             "Also send files that the model refers to in this folder, not only in its own (may repeat)");
    AddValue(command, "--settings", "FILE", "Take settings from this file, and from no other");
    command.add_flag("--no-settings", invocation_.settings.ignore_files, "Take settings from no file");
    command.add_flag("--detach", invocation_.detach, "Print the job's id and return; `fetch` writes its result");
    AddSharedFlags(command);
    AddValue(command, "--format", absl::StrJoin(options.formats(), "|"),
             "What to write for each model (default " + DefaultFormat(kind) + "; may repeat)")
        ->group(folder ? "" : "For a folder");
    command.add_flag("--watch", invocation_.watch, "Go on, and take whatever lands or changes in it")
        ->group("For a folder");
    for (const Setting& setting : kind.Settings()) AddSetting(command, setting, Heading(setting));
    for (const Setting& setting : SettingsOf(*v1::RunSettings::descriptor())) AddSetting(command, setting, "Running");

    std::string examples = absl::StrCat(kAboutSettingsFiles, "\nExamples:");
    for (const std::string& example : options.examples())
      absl::StrAppend(&examples, "\n  vixclient submit ", kind.name(), " ", example);
    command.footer(examples);
  }

  // CLI11's own would name only the last two words of `vixclient submit KIND`.
  std::string Help() const {
    const CLI::App* command = &app_;
    std::vector<std::string> words;
    for (; !command->get_subcommands().empty(); command = command->get_subcommands()[0])
      words.push_back(command->get_name());
    return command->help(absl::StrJoin(words, " "));
  }

  absl::Status ReadSubmission(const CLI::App& command) {
    const JobKind& kind = kinds_.at(&command);
    v1::JobRequest& request = invocation_.request;
    Outputs& outputs = invocation_.outputs;
    if (input_.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("Name a model: vixclient submit ", kind.name(), " INPUT -o OUTPUT."));
    }
    request.mutable_source()->set_name(input_);
    VIX_RETURN_IF_ERROR(ReadSettings(command, kind.Select(*request.mutable_settings()), invocation_));
    VIX_RETURN_IF_ERROR(ReadSettings(command, *request.mutable_run(), invocation_));
    VIX_RETURN_IF_ERROR(ReadSources(command));
    if (std::error_code absent; input_.ends_with('/') || fs::is_directory(input_, absent))
      return ReadFolder(command, kind);
    if (invocation_.watch || command.count("--format") > 0) {
      return absl::InvalidArgumentError(
          absl::StrCat(invocation_.watch ? "--watch" : "--format", " is for a folder, and ", input_, " is not one."));
    }
    for (const std::string& path : command["--output"]->results()) {
      outputs.models.emplace_back(path);
      request.add_formats(WritesFolder(kind.options().formats()) ? std::string(kFolderFormat) : ExtensionOf(path));
    }
    for (const v1::File* file : NamedFiles(request)) outputs.inputs.emplace_back(file->name());
    return CheckOutputs(outputs, {kind.options().formats().begin(), kind.options().formats().end()});
  }

  absl::Status ReadSources(const CLI::App& command) {
    for (const std::string& file : command["--settings"]->results()) {
      if (file.empty() || !invocation_.settings.file.empty())
        return absl::InvalidArgumentError("--settings takes one file.");
      if (invocation_.settings.ignore_files)
        return absl::InvalidArgumentError("Give --settings or --no-settings, not both.");
      invocation_.settings.file = file;
    }
    for (const std::string& root : command["--root"]->results()) {
      if (std::error_code absent; !fs::is_directory(root, absent)) {
        return absl::InvalidArgumentError(absl::StrCat("--root takes a folder, and '", root, "' is not one."));
      }
      invocation_.roots.push_back(Resolved(root));
    }
    return absl::OkStatus();
  }

  absl::Status ReadFolder(const CLI::App& command, const JobKind& kind) {
    const auto& allowed = kind.options().formats();
    const std::vector<std::string>& outputs = command["--output"]->results();
    if (outputs.size() != 1 || outputs[0].empty() || std::ranges::count(allowed, ExtensionOf(outputs[0])) > 0) {
      return absl::InvalidArgumentError(
          absl::StrCat(input_, " is a folder, so give one folder for its results: -o DIR."));
    }
    if (invocation_.detach) return absl::InvalidArgumentError("--detach is for one model, not a folder.");
    for (const std::string& given : command["--format"]->results()) {
      const std::string format = ExtensionOf("name." + given);
      if (std::ranges::count(allowed, format) == 0) {
        return absl::InvalidArgumentError(
            absl::StrCat("--format takes one of ", absl::StrJoin(allowed, ", "), ", not '", given, "'."));
      }
      invocation_.request.add_formats(format);
    }
    if (invocation_.request.formats().empty()) invocation_.request.add_formats(DefaultFormat(kind));
    invocation_.verb = Verb::kSubmitFolder;
    invocation_.settings.top = input_;
    invocation_.output_folder = outputs[0];
    return absl::OkStatus();
  }

  void ReadFetch(const CLI::App& command) {
    for (const std::string& path : command["--output"]->results()) invocation_.outputs.models.emplace_back(path);
    for (const auto& [flag, setting] : OutputSettings()) {
      for (const std::string& path : command[flag]->results())
        invocation_.outputs.extras[setting.options().output()] = path;
    }
  }

  CLI::App app_;
  std::map<const CLI::App*, Verb> verbs_;
  std::map<const CLI::App*, JobKind> kinds_;
  std::string input_;
  Invocation invocation_;
};

}  // namespace

absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& arguments) {
  return Parser().Parse(arguments);
}

}  // namespace vix

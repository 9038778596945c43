#include "client/cli/arguments.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/catalogue.h"
#include "client/cli/submit_arguments.h"
#include "client/cli/value_hints.h"
#include "kernel/base/status_macros.h"
#include "platform/sizes.h"
#include "platform/text.h"
#include "proto/build_id.h"

namespace vix {
namespace {

constexpr double kSecondsInDay = 86'400;

constexpr char kOverview[] = R"(Examples:
  vixclient submit retopo statue.glb -o statue.obj --quads 5000
  vixclient submit import knight.fbx -o knight.glb
  vixclient submit import *.fbx -o assets/
  vixclient batch jobs.json
  vixclient submit import --help
  id=$(vixclient submit retopo scan.ply -o scan.obj --detach) && vixclient fetch $id -o scan.obj

With no --server and no VIX_SERVER, a private server starts by itself, under VIX_HOME (default ~/.cache/vix).
Exit 0: all was made. Exit 1: a job failed, and wrote nothing. Exit 2: the call was wrong.)";

constexpr char kAboutManifests[] =
    R"(A manifest's paths are relative to it. A matrix stands for a job for each combination:
  {"jobs": [
    {"kind": "retopo", "input": "scan.ply", "output": "out/scan.glb", "settings": {"quads": 3000}},
    {"kind": "garment", "matrix": {"input": ["orc.glb", "elf.glb"], "outfit": ["mage", "smith"]},
     "output": "out/{input}/{outfit}"}
  ]}
Run again, it does only what changed. Ctrl-C cancels the batch.)";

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

absl::Status OneTooMany(const std::string& word, const CLI::App& command) {
  return absl::InvalidArgumentError(
      absl::StrCat("'", word, "' is one argument too many for ", command.get_name(), ". Try --help."));
}

// CLI11 would refuse these without saying what is allowed.
absl::Status RefuseLeftovers(const CLI::App& command, bool stands_alone) {
  const std::vector<std::string> leftovers = command.remaining();
  const auto flag = std::ranges::find_if(leftovers, [](const std::string& word) { return word.starts_with('-'); });
  const std::string unknown_flag = flag != leftovers.end() ? *flag : "";
  const std::string& name = command.get_name();
  const bool has_choice = !command.get_subcommands({}).empty() && command.get_subcommands().empty();
  const bool has_stray_word = !leftovers.empty() && unknown_flag.empty() && !TakesWords(command);
  if (has_choice && (!stands_alone || (has_stray_word && command.get_option_no_throw("FILE") == nullptr))) {
    return absl::InvalidArgumentError(absl::StrCat(name, " takes one of: ", Subcommands(command),
                                                   leftovers.empty() ? "" : "; not '" + leftovers[0] + "'",
                                                   ". Try --help."));
  }
  if (!unknown_flag.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, " has no flag ", unknown_flag, ". It has ", Flags(command), "."));
  }
  return has_stray_word ? OneTooMany(leftovers[0], command) : absl::OkStatus();
}

bool IsName(const std::string& text) { return !text.empty() && ToUtf8(text) == text; }

class Parser {
 public:
  Parser() : app_("Sends models to Vix and writes what comes back.", "vixclient") {
    app_.allow_extras()->require_subcommand(0, 1)->get_formatter()->column_width(kHelpColumn);
    app_.set_version_flag("--version", absl::StrCat("vixclient ", Version(), ", build ", BuildId()));
    AddSharedFlags(app_, invocation_);
    AddJobCommands();
    AddBatchCommands();
    AddCommand(app_, Verb::kPrint, "catalogue", "List the built-in garments and outfits");
    AddCommand(app_, Verb::kUi, "ui",
               "Open the private server's web page; with --json, only print its address and token");
    AddServerCommands();
    AddCacheCommands();
    app_.footer(kOverview);  // Last, or the subcommands would inherit it.
  }

  absl::StatusOr<Invocation> Parse(const std::vector<std::string>& arguments) && {
    if (const auto text = DescribeProgram(app_, arguments, SettingHints)) return Invocation{.text = *text};
    // CLI11 would hand what follows "--" to the parent command, once the first word has been given.
    const auto flags_end = std::ranges::find(arguments, "--");
    try {
      app_.parse(std::vector<std::string>(std::make_reverse_iterator(flags_end), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
      return Invocation{.text = Help()};
    } catch (const CLI::CallForVersion& version) {
      return Invocation{.text = absl::StrCat(version.what(), "\n")};
    } catch (const CLI::ParseError& error) {
      return absl::InvalidArgumentError(absl::StrCat(error.what(), ". Try --help."));
    }
    const CLI::App* command = &app_;
    for (;; command = command->get_subcommands()[0]) {
      VIX_RETURN_IF_ERROR(RefuseLeftovers(*command, verbs_.contains(command)));
      if (command->get_subcommands().empty()) break;
    }
    invocation_.verb = verbs_.at(command);
    if (TakesWords(*command)) invocation_.words = WordsOf(*command);
    for (auto word = flags_end; word != arguments.end() && ++word != arguments.end();)
      VIX_RETURN_IF_ERROR(TakeWord(*command, *word));
    VIX_RETURN_IF_ERROR(Read(*command));
    return std::move(invocation_);
  }

 private:
  CLI::App& AddCommand(CLI::App& parent, Verb verb, const std::string& name, const std::string& help) {
    CLI::App& command = *parent.add_subcommand(name, help);
    verbs_[&command] = verb;
    AddSharedFlags(command, invocation_);
    return command;
  }

  CLI::App& AddCommandWithId(CLI::App& parent, Verb verb, const std::string& name, const std::string& help) {
    CLI::App& command = AddCommand(parent, verb, name, help);
    command.add_option("ID", invocation_.id, &parent == &app_ ? "The job's id" : "The batch's id")->type_name("");
    return command;
  }

  void AddLimit(CLI::App& command, int most) {
    command.add_option("--limit", invocation_.limit, "How many to list (default 20)")
        ->type_name("N")
        ->check(CLI::Range(1, most).description(""));
  }

  void AddJobCommands() {
    CLI::App& submit = *app_.add_subcommand("submit", "Run a job on each model, and write the results");
    AddSharedFlags(submit, invocation_);
    for (const JobKind& kind : JobKinds()) {
      const CLI::App* command = &AddKind(submit, kind, invocation_);
      verbs_[command] = Verb::kSubmit;
      kinds_[command] = kind;
    }
    CLI::App& jobs = AddCommand(app_, Verb::kJobs, "jobs", "List jobs, newest first");
    AddLimit(jobs, 1'000'000);
    jobs.add_option("--batch", invocation_.id, "Only those of this batch")->type_name("ID");
    jobs.add_option("--state", state_, "Only those that are queued, running, succeeded, failed or cancelled")
        ->type_name("STATE");
    AddCommandWithId(app_, Verb::kStatus, "status", "Show a job as it is now, and why it waits");
    AddCommandWithId(app_, Verb::kWatch, "watch", "Wait for a job to end");
    CLI::App& fetch = AddCommandWithId(app_, Verb::kFetch, "fetch", "Wait for a job and write its result");
    AddValue(fetch, "-o,--output", "OUTPUT",
             "Where to write, in a format that the job was submitted with (may repeat)");
    for (const auto& [flag, setting] : OutputSettings()) {
      AddValue(fetch, flag, OutputPlaceholder(setting.options().output()),
               "Where to write it, if the job was submitted with " + flag);
    }
    AddCommandWithId(app_, Verb::kCancel, "cancel", "Cancel a job");
    AddCommandWithId(app_, Verb::kLogs, "logs", "Show what has happened to a job");
    AddWords(AddCommand(app_, Verb::kDelete, "delete", "Forget jobs, with the files that no other job uses"), "ID",
             "The jobs' ids");
  }

  void AddBatchCommands() {
    CLI::App& batch =
        AddCommand(app_, Verb::kBatch, "batch", "Run the jobs that a manifest lists, or look after a batch");
    batch.add_option("FILE", invocation_.manifest, "The manifest")->type_name("");
    AddSubmissionFlags(batch, invocation_);
    AddExplain(batch);
    AddRunFlags(batch);
    AddLimit(AddCommand(batch, Verb::kBatchList, "list", "List batches, newest first"), 1000);
    AddCommandWithId(batch, Verb::kBatchStatus, "status", "Show a batch as it is now");
    AddCommandWithId(batch, Verb::kBatchWatch, "watch", "Wait for a batch to end");
    AddExplain(AddCommandWithId(batch, Verb::kBatchFetch, "fetch", "Wait for a batch and write its results"));
    AddCommandWithId(batch, Verb::kBatchCancel, "cancel", "Cancel each job that has not ended");
    AddCommandWithId(batch, Verb::kBatchRetry, "retry", "Run again what failed or was cancelled, and write the results")
        .add_flag("--detach", invocation_.detach, "Only queue the jobs");
    AddCommandWithId(batch, Verb::kBatchDelete, "delete", "Forget its jobs, with the files that no other job uses");
    batch.footer(kAboutManifests);
  }

  void AddExplain(CLI::App& command) {
    command.add_flag("--explain", invocation_.explain, "Say why each job that ran was not in the cache");
  }

  void AddServerCommands() {
    CLI::App& workers = AddCommand(app_, Verb::kWorkers, "workers", "List the server's workers, or drain some");
    for (CLI::App* command :
         {&AddCommand(workers, Verb::kDrainWorkers, "drain", "Let a worker finish its job, and give it no other"),
          &AddCommand(workers, Verb::kResumeWorkers, "resume",
                      "Give jobs again to one that was drained or set aside")}) {
      command->add_option("NAME", invocation_.id, "A worker's name, or a host's")->type_name("");
    }
    AddCommand(app_, Verb::kQueue, "queue", "Show how many jobs wait and run");
    AddCommand(app_, Verb::kPause, "pause", "Accept jobs, and start none");
    AddCommand(app_, Verb::kResume, "resume", "Start jobs again");
    AddCommand(app_, Verb::kShutdown, "shutdown", "Stop the server; unfinished jobs run when it next starts")
        .add_flag("--drain", invocation_.drain, "Let running jobs end first");
  }

  void AddCacheCommands() {
    CLI::App& cache = AddCommand(app_, Verb::kCacheStats, "cache", "Show, check or shrink the server's cache");
    AddCommand(cache, Verb::kCacheStats, "stats", "Show its size and its hits");
    AddCommand(cache, Verb::kCacheVerify, "verify", "Check every file, and remove what is damaged");
    CLI::App& prune = AddCommand(cache, Verb::kCachePrune, "prune",
                                 "Remove the least recently used files; by default, down to the server's limit");
    prune.add_option("--keep", keep_bytes_, "Until it is no larger than this, such as 50GiB")
        ->transform(CLI::Validator(SizeInBytes(/*least=*/0), ""))
        ->type_name("SIZE");
    prune.add_option("--unused", unused_days_, "All that has not been used for this long")->type_name("DAYS");
  }

  // CLI11's own would name only the last two words of `vixclient submit KIND`.
  std::string Help() const {
    const CLI::App* command = &app_;
    std::vector<std::string> words;
    for (; !command->get_subcommands().empty(); command = command->get_subcommands()[0])
      words.push_back(command->get_name());
    return command->help(absl::StrJoin(words, " "));
  }

  absl::Status TakeWord(const CLI::App& command, const std::string& word) {
    std::string& only = invocation_.verb == Verb::kBatch ? invocation_.manifest : invocation_.id;
    if (TakesWords(command)) {
      invocation_.words.push_back(word);
    } else if (only.empty() && !command.get_options(&CLI::Option::get_positional).empty()) {
      only = word;
    } else {
      return OneTooMany(word, command);
    }
    return absl::OkStatus();
  }

  absl::Status Read(const CLI::App& command) {
    const bool of_batch = command.get_parent()->get_name() == "batch";
    if (command.get_option_no_throw("ID") != nullptr && !IsName(invocation_.id)) {
      return absl::InvalidArgumentError(command.get_name() +
                                        (of_batch ? " takes a batch's ID. `vixclient batch list` lists them."
                                                  : " takes a job's ID. `vixclient jobs` lists them."));
    }
    if (command.get_option_no_throw("NAME") != nullptr && !IsName(invocation_.id)) {
      return absl::InvalidArgumentError(command.get_name() + " takes a NAME. `vixclient workers` lists them.");
    }
    if (of_batch && !invocation_.manifest.empty())
      return absl::InvalidArgumentError("Give batch a manifest or a command, not both.");
    switch (invocation_.verb) {
      case Verb::kSubmit:
        return ReadSubmission(command, kinds_.at(&command), invocation_);
      case Verb::kBatch:
        if (!invocation_.manifest.empty()) return ReadSubmissionFlags(command, invocation_);
        return absl::InvalidArgumentError("batch takes a manifest's FILE, or one of: " + Subcommands(command) +
                                          ". Try --help.");
      case Verb::kJobs:
        return ReadFilter(command);
      case Verb::kDelete:
        if (!invocation_.words.empty() && std::ranges::all_of(invocation_.words, IsName)) return absl::OkStatus();
        return absl::InvalidArgumentError("delete takes one or more jobs' IDs. `vixclient jobs` lists them.");
      case Verb::kCachePrune:
        return ReadPrune();
      case Verb::kFetch:
        ReadFetch(command);
        break;
      case Verb::kPrint:
        invocation_.text = CatalogueText(invocation_.json);
        break;
      default:
        break;
    }
    return absl::OkStatus();
  }

  absl::Status ReadFilter(const CLI::App& command) {
    if (command.count("--batch") > 0 && !IsName(invocation_.id))
      return absl::InvalidArgumentError("--batch takes a batch's ID.");
    if (command.count("--state") == 0) return absl::OkStatus();
    std::vector<std::string> names;
    for (int state = v1::JOB_STATE_QUEUED; state <= v1::JobState_MAX; ++state) {
      names.push_back(ShortName(*v1::JobState_descriptor()->FindValueByNumber(state)));
      if (names.back() == state_) invocation_.state = static_cast<v1::JobState>(state);
    }
    if (invocation_.state != v1::JOB_STATE_UNSPECIFIED) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("--state takes one of ", absl::StrJoin(names, ", "), ", not '", state_, "'."));
  }

  absl::Status ReadPrune() {
    if (keep_bytes_) invocation_.prune.set_keep_bytes(*keep_bytes_);
    if (!unused_days_) return absl::OkStatus();
    if (!(*unused_days_ >= 0 && *unused_days_ <= 100'000))
      return absl::InvalidArgumentError("--unused takes a number of days from 0 to 100000.");
    invocation_.prune.set_unused_seconds(*unused_days_ * kSecondsInDay);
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
  std::string state_;
  std::optional<int64_t> keep_bytes_;
  std::optional<double> unused_days_;
  Invocation invocation_;
};

}  // namespace

absl::StatusOr<Invocation> ParseArguments(const std::vector<std::string>& arguments) {
  return Parser().Parse(arguments);
}

}  // namespace vix

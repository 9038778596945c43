#include "client/batch/manifest.h"

#include <algorithm>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/settings_file.h"
#include "kernel/base/status_macros.h"
#include "proto/settings/complete.h"

namespace vix {
namespace {

using enum LooseJson::Type;

constexpr int kLargestFileMib = 64;
constexpr int kHighestPriority = 100;

bool IsText(const LooseJson& value) { return value.quoted && !value.text.empty(); }

bool IsListOfText(const LooseJson& value) {
  return value.type == kArray && !value.items.empty() && std::ranges::all_of(value.items, IsText);
}

// Null counts as not given, as that is how programs write what they lack.
const LooseJson* Find(const LooseJson* object, const std::string& key) {
  if (object == nullptr) return nullptr;
  const auto member = std::ranges::find(object->items, key, &LooseJson::key);
  return member == object->items.end() || member->type == kNull ? nullptr : &*member;
}

// Checks the shape of one object of the manifest.
class Shape {
 public:
  Shape(const LooseJson& object, std::string file, Mistakes& mistakes) : object_(object), mistakes_(mistakes) {
    entry_.file = std::move(file);
    entry_.line = object.line;
  }

  bool sound() const { return sound_; }

  void Require(bool holds, const LooseJson& value, const std::string& cause) {
    if (!holds) mistakes_.Add(entry_.PlaceOf(value), cause);
    sound_ = sound_ && holds;
  }

  void AllowOnly(const std::vector<std::string>& keys) {
    RefuseRepeats(object_);
    for (const LooseJson& member : object_.items) {
      if (std::ranges::count(keys, member.key) > 0 || member.key == "$schema") continue;
      mistakes_.Add(entry_.PlaceOf(member), absl::StrCat("there is no key ", QuotedWord(member.key),
                                                         " here. There are: ", absl::StrJoin(keys, ", "), "."));
    }
  }

  ManifestEntry ReadDefaults() {
    Require(object_.type == kObject, object_, R"("defaults" takes an object, such as {"kind": "import"}.)");
    if (!sound_) return entry_;
    AllowOnly({"kind", "input", "output", "settings", "priority"});
    ReadMembers();
    return entry_;
  }

  ManifestEntry ReadJob(const ManifestEntry& defaults) {
    Require(object_.type == kObject, object_, R"(a job is an object with "kind", "input" and "output".)");
    if (!sound_) return entry_;
    AllowOnly({"kind", "input", "output", "settings", "priority", "matrix"});
    ReadMembers();
    if ((entry_.matrix = Find(&object_, "matrix")) != nullptr) ReadMatrix(*entry_.matrix);
    Require(entry_.kind != nullptr || defaults.kind != nullptr, object_, R"(the job has no "kind".)");
    Require(entry_.input != nullptr || defaults.input != nullptr || Find(entry_.matrix, "input") != nullptr, object_,
            R"(the job has no "input".)");
    Require(entry_.output != nullptr || defaults.output != nullptr, object_, R"(the job has no "output".)");
    return entry_;
  }

 private:
  void RefuseRepeats(const LooseJson& object) {
    std::map<std::string, int> lines;
    for (const LooseJson& member : object.items) {
      const auto [first, is_new] = lines.emplace(absl::StrReplaceAll(member.key, {{"-", "_"}}), member.line);
      if (!is_new)
        Require(false, member, absl::StrCat(QuotedWord(member.key), " was already given on line ", first->second, "."));
    }
  }

  void ReadMembers() {
    if (const LooseJson* kind = entry_.kind = Find(&object_, "kind"))
      Require(IsText(*kind), *kind, R"("kind" takes a name, such as "import".)");
    if (const LooseJson* input = entry_.input = Find(&object_, "input")) {
      Require(IsText(*input), *input, R"("input" takes one path. For several, write "matrix": {"input": [...]}.)");
    }
    if (const LooseJson* output = entry_.output = Find(&object_, "output")) {
      Require(IsText(*output) || IsListOfText(*output), *output, R"("output" takes a path, or a list of paths.)");
    }
    if (const LooseJson* settings = entry_.settings = Find(&object_, "settings")) {
      Require(settings->type == kObject, *settings, R"("settings" takes an object, such as {"quads": 5000}.)");
      if (settings->type == kObject) RefuseRepeats(*settings);
    }
    if (const LooseJson* priority = Find(&object_, "priority")) {
      int& number = entry_.priority.emplace();
      Require(absl::SimpleAtoi(priority->text, &number) && number >= -kHighestPriority && number <= kHighestPriority,
              *priority, R"("priority" takes a whole number from -100 to 100.)");
    }
  }

  void ReadMatrix(const LooseJson& matrix) {
    Require(matrix.type == kObject, matrix,
            R"("matrix" takes an object of lists, such as {"input": ["a.glb", "b.glb"]}.)");
    if (matrix.type != kObject) return;
    RefuseRepeats(matrix);
    for (const LooseJson& axis : matrix.items) {
      if (axis.key == "input") {
        Require(IsListOfText(axis), axis, R"(in a matrix, "input" takes a list of one or more paths.)");
        Require(entry_.input == nullptr, axis, R"("input" is given outside the matrix too.)");
      } else {
        Require(axis.type == kArray && !axis.items.empty(), axis,
                "in a matrix, " + QuotedWord(axis.key) + " takes a list of one or more values.");
      }
    }
  }

  const LooseJson& object_;
  Mistakes& mistakes_;
  ManifestEntry entry_;
  bool sound_ = true;
};

// In floating point, which no product overflows.
double CountOf(const ManifestEntry& entry) {
  double count = 1;
  if (entry.matrix == nullptr) return count;
  for (const LooseJson& axis : entry.matrix->items) count *= static_cast<double>(axis.items.size());
  return count;
}

// What the server would refuse: a setting that is required and absent, or that needs one which is off.
void CheckCompleteness(const std::vector<PlannedJob>& jobs, Mistakes& mistakes) {
  for (const PlannedJob& job : jobs) {
    if (!job.fault.ok()) continue;
    v1::Settings trial = job.request.settings();
    const absl::Status complete = CompleteSettings(KindOf(trial)->Select(trial));
    if (!complete.ok()) mistakes.Add(job.place, std::string(complete.message()));
  }
}

}  // namespace

absl::StatusOr<std::vector<PlannedJob>> ReadManifest(const std::filesystem::path& path,
                                                     const ManifestOptions& options) {
  VIX_ASSIGN_OR_RETURN(const LooseJson top, ReadLooseJson(path, "A manifest", kLargestFileMib));
  // First, since a newer file may have keys that this build lacks.
  if (const LooseJson* version = Find(&top, "version")) VIX_RETURN_IF_ERROR(CheckFileVersion(*version, path));
  Mistakes mistakes;
  Shape whole(top, path, mistakes);
  if (top.type == kObject) whole.AllowOnly({"version", "defaults", "jobs"});
  const LooseJson* list = Find(&top, "jobs");
  whole.Require(list != nullptr && list->type == kArray, list != nullptr ? *list : top,
                R"(a manifest is one object with a list of jobs: {"jobs": [...]}.)");
  if (list == nullptr || list->type != kArray) return mistakes.ToStatus();

  ManifestEntry defaults;
  bool sound_defaults = true;
  if (const LooseJson* given = Find(&top, "defaults")) {
    Shape shape(*given, path, mistakes);
    defaults = shape.ReadDefaults();
    sound_defaults = shape.sound();
  }
  std::vector<PlannedJob> jobs;
  Spellings spellings;
  for (size_t i = 0; i < list->items.size(); ++i) {
    Shape shape(list->items[i], absl::StrCat(path.native(), ", job ", i + 1), mistakes);
    const ManifestEntry entry = shape.ReadJob(defaults);
    if (!shape.sound() || !sound_defaults) continue;
    if (const double count = static_cast<double>(jobs.size()) + CountOf(entry); count > kMostJobsInManifest) {
      shape.Require(
          false, list->items[i],
          absl::StrFormat("this makes %.15g jobs, and a manifest may have %d. Split it.", count, kMostJobsInManifest));
      break;
    }
    ExpandEntry(entry, defaults, path.parent_path(), options, spellings, jobs, mistakes);
  }
  CheckCompleteness(jobs, mistakes);
  CheckClashes(jobs, mistakes);
  VIX_RETURN_IF_ERROR(mistakes.ToStatus());
  return jobs;
}

}  // namespace vix

#include "client/batch/entry.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/batch/pattern.h"
#include "client/settings_file.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/files.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

std::span<const LooseJson> OneOrMany(const LooseJson& value) {
  return value.type == LooseJson::Type::kArray ? std::span(value.items) : std::span(&value, 1);
}

std::string WithSlashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

// What a value is called in a pattern: a file by its stem.
std::string ShortNameOf(const FileSetting& given) {
  if (given.values.empty()) return "default";
  const bool is_file = given.setting.field->message_type() != nullptr;
  return absl::StrJoin(given.values, "+", [&](std::string* out, const std::string& value) {
    *out +=
        is_file ? fs::path(WithSlashes(value)).stem().native() : absl::StrReplaceAll(value, {{"/", "_"}, {"\\", "_"}});
  });
}

// Makes one job of an entry. Whatever is given first wins.
class JobMaker {
 public:
  JobMaker(const ManifestEntry& entry, const ManifestEntry& defaults, const JobKind& kind, const fs::path& folder,
           Spellings& spellings, Mistakes& mistakes)
      : entry_(entry), defaults_(defaults), kind_(kind), folder_(folder), spellings_(spellings), mistakes_(mistakes) {
    job_.place = absl::StrCat(entry.file, ", line ", entry.line);
    kind.Select(*job_.request.mutable_settings());
  }

  // `chosen` has a value for each key of the matrix.
  std::optional<PlannedJob> Make(const std::vector<LooseJson>& chosen, const ManifestOptions& options) && {
    for (const LooseJson& value : chosen) Check(TakeFromMatrix(value));
    if (!sound_ || !Check(TakeInput())) return std::nullopt;
    Check(TakeOutputs());
    for (const ManifestEntry* from : {&entry_, &defaults_}) {
      if (from->settings == nullptr) continue;
      for (const LooseJson& member : from->settings->items) Check(TakeSetting(*from, member));
    }
    if (!sound_) return std::nullopt;
    for (const std::string& output : named_after_model_)
      job_.outputs.extras[output] = NamedAfter(job_.outputs.models.front(), output);
    job_.request.mutable_run()->MergeFrom(options.run);
    job_.priority = entry_.priority.value_or(options.priority.value_or(defaults_.priority.value_or(0)));
    SettingsSources sources = options.settings;
    sources.unset.merge(decided_);
    AddAssetSettings(std::move(sources), options.roots, job_);
    return std::move(job_);
  }

 private:
  bool Check(const absl::Status& status) {
    sound_ = mistakes_.Check(status) && sound_;
    return status.ok();
  }

  static absl::Status Fault(const ManifestEntry& from, const LooseJson& value, absl::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(from.PlaceOf(value), ": ", cause));
  }

  // A plain entry's text is no pattern, so a script can list any file without escaping its name.
  absl::StatusOr<std::string> Filled(const ManifestEntry& from, const LooseJson& value) const {
    if (&from == &entry_ && entry_.matrix == nullptr) return value.text;
    absl::StatusOr<std::string> text = FillPattern(value.text, names_);
    return text.ok() ? text : Fault(from, value, text.status().message());
  }

  // A manifest from Windows or macOS may spell a name in another way than the disk does.
  fs::path InputAt(const std::string& name) {
    if (std::error_code absent; fs::exists(folder_ / name, absent)) return folder_ / name;
    fs::path typed = folder_ / WithSlashes(name);
    const std::optional<fs::path> found = spellings_.Find(folder_.empty() ? "." : folder_, WithSlashes(name));
    if (!found || found->lexically_normal() == typed.lexically_normal()) return typed;
    job_.request.add_warnings(ToUtf8(absl::StrCat(typed.native(), " was found as ", found->native(), ".")));
    return *found;
  }

  void SetInput(const std::string& name) {
    job_.request.mutable_source()->set_name(InputAt(name));
    names_["input"] = fs::path(WithSlashes(name)).stem();
  }

  absl::Status TakeFromMatrix(const LooseJson& value) {
    if (value.key == "input") {
      SetInput(value.text);
      return absl::OkStatus();
    }
    VIX_ASSIGN_OR_RETURN(const std::optional<FileSetting> given,
                         ReadSetting(value, entry_.file, kind_, /*any_kind=*/false));
    names_[NameOf(value)] = ShortNameOf(*given);
    return Set(*given);
  }

  absl::Status TakeInput() {
    if (job_.request.has_source()) return absl::OkStatus();
    const ManifestEntry& from = entry_.input != nullptr ? entry_ : defaults_;
    VIX_ASSIGN_OR_RETURN(const std::string name, Filled(from, *from.input));
    SetInput(name);
    return absl::OkStatus();
  }

  absl::Status TakeOutputs() {
    const ManifestEntry& from = entry_.output != nullptr ? entry_ : defaults_;
    const std::vector<std::string> formats(kind_.options().formats().begin(), kind_.options().formats().end());
    for (const LooseJson& value : OneOrMany(*from.output)) {
      VIX_ASSIGN_OR_RETURN(const std::string name, Filled(from, value));
      fs::path path = folder_ / WithSlashes(name);
      if (WritesFolder(formats)) {
        if (!path.has_filename()) path = path.parent_path();
      } else if (const absl::Status allowed = CheckExtension(path, formats); !allowed.ok()) {
        return Fault(from, value, allowed.message());
      }
      job_.request.add_formats(WritesFolder(formats) ? formats.front() : ExtensionOf(path));
      job_.outputs.models.push_back(std::move(path));
    }
    return absl::OkStatus();
  }

  absl::Status TakeSetting(const ManifestEntry& from, LooseJson member) {
    if (&from == &entry_ && decided_.contains(NameOf(member)))
      return Fault(from, member, "\"" + member.key + "\" is in the matrix too.");
    for (LooseJson& value : member.type == LooseJson::Type::kArray ? std::span(member.items) : std::span(&member, 1)) {
      VIX_ASSIGN_OR_RETURN(value.text, Filled(from, value));
    }
    VIX_ASSIGN_OR_RETURN(const std::optional<FileSetting> given,
                         ReadSetting(member, from.file, kind_, /*any_kind=*/&from == &defaults_));
    return given ? Set(*given) : absl::OkStatus();
  }

  absl::Status Set(const FileSetting& given) {
    if (!decided_.insert(given.setting.name()).second) return absl::OkStatus();
    pb::Message& holder = given.of_run ? *job_.request.mutable_run() : kind_.Select(*job_.request.mutable_settings());
    const std::string& output = given.setting.options().output();
    for (const std::string& value : given.values) {
      const bool writes = !output.empty() && value != "false";
      VIX_RETURN_IF_ERROR(SetFromText(given.setting, writes ? "true" : value, holder));
      if (writes) VIX_RETURN_IF_ERROR(PlaceExtra(given, output, value));
    }
    if (given.setting.field->message_type() == nullptr) return absl::OkStatus();
    for (v1::File* file : FilesOf(given.setting, holder)) file->set_name(InputAt(file->name()));
    return absl::OkStatus();
  }

  absl::Status PlaceExtra(const FileSetting& given, const std::string& output, const std::string& value) {
    if (value == "true") {
      named_after_model_.push_back(output);
      return absl::OkStatus();
    }
    const fs::path& path = job_.outputs.extras[output] = folder_ / WithSlashes(value);
    const absl::Status allowed = output.ends_with('/') ? absl::OkStatus() : CheckExtension(path, {ExtensionOf(output)});
    return allowed.ok() ? allowed : absl::InvalidArgumentError(absl::StrCat(given.place, ": ", allowed.message()));
  }

  const ManifestEntry& entry_;
  const ManifestEntry& defaults_;
  const JobKind& kind_;
  const fs::path& folder_;
  Spellings& spellings_;
  Mistakes& mistakes_;

  PlannedJob job_;
  PatternNames names_;
  std::set<std::string> decided_;
  std::vector<std::string> named_after_model_;
  bool sound_ = true;
};

std::optional<JobKind> KindFor(const ManifestEntry& from, Mistakes& mistakes) {
  const std::vector<JobKind> kinds = JobKinds();
  if (const auto kind = std::ranges::find(kinds, from.kind->text, &JobKind::name); kind != kinds.end()) return *kind;
  const auto add_name = [](std::string* out, const JobKind& kind) { *out += kind.name(); };
  mistakes.Add(from.PlaceOf(*from.kind), absl::StrCat("\"kind\" takes one of ", absl::StrJoin(kinds, ", ", add_name),
                                                      "; not \"", from.kind->text.substr(0, 100), "\"."));
  return std::nullopt;
}

LooseJson ValueOf(const LooseJson& axis, size_t index) {
  LooseJson value = axis.items[index];
  value.key = axis.key;
  return value;
}

// Each value by itself, so that every wrong one is named, and once.
bool CheckAxes(const ManifestEntry& entry, std::span<const LooseJson> axes, const JobKind& kind, Mistakes& mistakes) {
  bool sound = true;
  for (const LooseJson& axis : axes) {
    for (size_t i = 0; i < axis.items.size() && axis.key != "input"; ++i) {
      sound = mistakes.Check(ReadSetting(ValueOf(axis, i), entry.file, kind, /*any_kind=*/false).status()) && sound;
    }
  }
  return sound;
}

// Counts on, as an odometer does. Returns false when it is back at the start.
bool Advance(std::span<const LooseJson> axes, std::vector<size_t>& indices) {
  for (size_t i = axes.size(); i-- > 0; indices[i] = 0) {
    if (++indices[i] < axes[i].items.size()) return true;
  }
  return false;
}

}  // namespace

void ExpandEntry(const ManifestEntry& entry, const ManifestEntry& defaults, const fs::path& folder,
                 const ManifestOptions& options, Spellings& spellings, std::vector<PlannedJob>& jobs,
                 Mistakes& mistakes) {
  const std::optional<JobKind> kind = KindFor(entry.kind != nullptr ? entry : defaults, mistakes);
  const auto axes = entry.matrix != nullptr ? std::span(entry.matrix->items) : std::span<const LooseJson>();
  if (!kind || !CheckAxes(entry, axes, *kind, mistakes)) return;
  std::vector<size_t> indices(axes.size());
  do {
    std::vector<LooseJson> chosen;
    for (size_t i = 0; i < axes.size(); ++i) chosen.push_back(ValueOf(axes[i], indices[i]));
    std::optional<PlannedJob> job = JobMaker(entry, defaults, *kind, folder, spellings, mistakes).Make(chosen, options);
    if (!job) return;
    jobs.push_back(*std::move(job));
  } while (Advance(axes, indices));
}

}  // namespace vix

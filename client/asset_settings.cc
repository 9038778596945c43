#include "client/asset_settings.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/settings_file.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"
#include "platform/text.h"
#include "proto/settings/complete.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr char kFolderFile[] = "vix.json";
constexpr char kOwnSuffix[] = ".vix.json";
constexpr size_t kLongestNotice = 1000;

struct Chosen {
  FileSetting given;
  fs::path file;

  bool IsOutput() const { return !given.setting.options().output().empty(); }
};

class Applier {
 public:
  Applier(const SettingsSources& sources, const Roots& roots, v1::JobRequest& request, Outputs& outputs)
      : sources_(sources), roots_(roots), request_(request), outputs_(outputs), kind_(*KindOf(request.settings())) {}

  // Call it for the strongest file first.
  absl::Status Read(const fs::path& file) {
    VIX_ASSIGN_OR_RETURN(const std::vector<FileSetting> settings, ReadSettingsFile(file, kind_));
    outputs_.inputs.push_back(file);
    for (const FileSetting& given : settings) {
      const bool is_open =
          decided_.insert(given.setting.name()).second && ValuesOf(given.setting, Holder(given, request_)).empty();
      if (is_open && !given.values.empty()) chosen_.push_back({given, file});
    }
    return absl::OkStatus();
  }

  absl::Status Finish() {
    DropUnneeded();
    std::vector<std::string> words;
    for (size_t i = 0; i < chosen_.size(); ++i) {
      const Chosen& each = chosen_[i];
      VIX_RETURN_IF_ERROR(Set(each, request_));
      VIX_RETURN_IF_ERROR(each.IsOutput() ? PlaceOutput(each) : PlaceFiles(each));
      words.push_back(absl::StrCat(each.given.setting.name(), " ", absl::StrJoin(each.given.values, " and ")));
      if (i + 1 < chosen_.size() && chosen_[i + 1].file == each.file) continue;
      request_.add_warnings(ToUtf8(absl::StrCat("Using settings from ", each.file.native(), ": ",
                                                absl::StrJoin(words, ", ").substr(0, kLongestNotice), ".")));
      words.clear();
    }
    return absl::OkStatus();
  }

 private:
  pb::Message& Holder(const FileSetting& given, v1::JobRequest& request) const {
    return given.of_run ? *request.mutable_run() : kind_.Select(*request.mutable_settings());
  }

  absl::Status Set(const Chosen& each, v1::JobRequest& request) const {
    for (const std::string& value : each.given.values) {
      VIX_RETURN_IF_ERROR(SetFromText(each.given.setting, each.IsOutput() && value != "false" ? "true" : value,
                                      Holder(each.given, request)));
    }
    return absl::OkStatus();
  }

  // A folder's file may hold settings for a step that only some of its models ask for.
  void DropUnneeded() {
    v1::JobRequest trial = request_;
    for (const Chosen& each : chosen_) Set(each, trial).IgnoreError();  // Finish reports it.
    std::erase_if(chosen_,
                  [&](const Chosen& each) { return !HasWhatItNeeds(each.given.setting, Holder(each.given, trial)); });
  }

  static fs::path Beside(const Chosen& each, std::string name) {
    std::ranges::replace(name, '\\', '/');
    return each.file.parent_path() / name;
  }

  // A file that came with a stranger's model is trusted no more than the model.
  absl::Status CheckReach(const Chosen& each, const fs::path& path) const {
    const fs::path real = Destination(path);
    const auto holds = [&](const fs::path& folder) { return IsInside(real, folder); };
    if (!sources_.file.empty() || holds(Resolved(each.file.parent_path())) || std::ranges::any_of(roots_, holds))
      return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat(each.given.place, ": ", path.native(), " can't be used. ", HowToAllow(real)));
  }

  absl::Status PlaceOutput(const Chosen& each) {
    const std::string& output = each.given.setting.options().output();
    const std::string& value = each.given.values.front();
    if (value == "false") return absl::OkStatus();
    if (value == "true" || sources_.shared || !sources_.top.empty()) {
      outputs_.extras[output] = NamedAfter(outputs_.models.front(), value == "true" ? output : value);
      return absl::OkStatus();
    }
    return CheckReach(each, outputs_.extras[output] = Beside(each, value));
  }

  absl::Status PlaceFiles(const Chosen& each) {
    for (v1::File* file : FilesOf(each.given.setting, Holder(each.given, request_))) {
      const fs::path path = Beside(each, file->name());
      VIX_RETURN_IF_ERROR(CheckReach(each, path));
      file->set_name(path);
      outputs_.inputs.push_back(path);
      if (const absl::Status opened = File::OpenToRead(path).status(); !opened.ok()) {
        return absl::InvalidArgumentError(absl::StrCat(each.given.place, ": ", opened.message()));
      }
    }
    return absl::OkStatus();
  }

  const SettingsSources& sources_;
  const Roots& roots_;
  v1::JobRequest& request_;
  Outputs& outputs_;
  JobKind kind_;
  std::set<std::string> decided_ = sources_.unset;
  std::vector<Chosen> chosen_;
};

}  // namespace

std::vector<fs::path> SettingsFilesFor(const fs::path& model, const SettingsSources& sources) {
  if (sources.ignore_files) return {};
  if (!sources.file.empty()) return {sources.file};
  std::vector<fs::path> files = {model.native() + kOwnSuffix};
  if (model.has_extension()) files.push_back(fs::path(model).replace_extension(kOwnSuffix));
  fs::path folder = model.parent_path();
  files.push_back(folder / kFolderFile);
  if (sources.top.empty()) return files;
  for ([[maybe_unused]] const fs::path& step : model.lexically_relative(sources.top).parent_path()) {
    folder = folder.parent_path();
    files.push_back(folder / kFolderFile);
  }
  return files;
}

absl::Status ApplySettingsFiles(const SettingsSources& sources, const Roots& roots, v1::JobRequest& request,
                                Outputs& outputs) {
  Applier applier(sources, roots, request, outputs);
  for (const fs::path& file : SettingsFilesFor(request.source().name(), sources)) {
    std::error_code absent;
    if (!sources.file.empty() || fs::exists(file, absent)) VIX_RETURN_IF_ERROR(applier.Read(file));
  }
  return applier.Finish();
}

}  // namespace vix

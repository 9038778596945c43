#include "server/http/form_request.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "proto/model_names.h"
#include "proto/settings/json.h"
#include "proto/settings/value.h"
#include "server/api/jobs.h"
#include "server/http/archive.h"

namespace vix::http {
namespace {

using Json = nlohmann::ordered_json;
using Files = std::vector<BundledFile>;

constexpr std::string_view kOfJob = "job:";
// While settings are read, this and a number name a posted file. No text in a form is taken to start so.
constexpr std::string_view kOfPart = "\uFDD0.";
constexpr size_t kLongestShown = 200;
constexpr size_t kMostModelsListed = 10;
constexpr int kDeepestJson = 4;

std::string Shown(const std::string& text) { return ToUtf8(text.substr(0, kLongestShown)); }
std::string KeyOf(const std::string& field) { return absl::StrReplaceAll(field, {{"-", "_"}}); }

absl::StatusOr<JobKind> KindNamed(const std::string& name) {
  const std::vector<JobKind> kinds = JobKinds();
  if (const auto kind = std::ranges::find(kinds, name, &JobKind::name); kind != kinds.end()) return *kind;
  const auto add_name = [](std::string* out, const JobKind& each) { *out += each.name(); };
  return absl::NotFoundError(absl::StrCat("There is no kind of job '", Shown(name),
                                          "'. There are: ", absl::StrJoin(kinds, ", ", add_name), "."));
}

std::optional<Setting> SettingNamed(const pb::Message& settings, const std::string& name) {
  const std::vector<Setting> all = SettingsOf(*settings.GetDescriptor());
  const auto found = std::ranges::find(all, name, &Setting::name);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

// A file, and those that came with it.
struct Choice {
  BundledFile file;
  Files company;
};

absl::StatusOr<Choice> ChooseModel(const Files& files, const std::string& wanted, const std::string& field) {
  Files models;
  std::ranges::copy_if(files, std::back_inserter(models), [&](const BundledFile& file) {
    if (!wanted.empty()) return file.name == wanted || file.name.ends_with("/" + wanted);
    return files.size() == 1 || (IsModelName(file.name) && !LastPart(file.name).starts_with('.'));
  });
  if (models.size() == 1) return Choice{models[0], files};
  if (models.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", field, "' holds no model", wanted.empty() ? "" : " called " + Shown(wanted), "."));
  }
  models.resize(std::min(models.size(), kMostModelsListed));
  const auto add_name = [](std::string* out, const BundledFile& file) { *out += Shown(file.name); };
  return absl::InvalidArgumentError(absl::StrCat("'", field,
                                                 "' holds several models: ", absl::StrJoin(models, ", ", add_name),
                                                 field == "input" ? ". Name one in the field 'model'." : "."));
}

Choice InputOf(const v1::JobRequest& request, const v1::File& file) {
  Choice choice = {.file = {file.name(), FromProto(file.digest())}};
  const std::vector<const v1::File*> models = ModelsOf(request);
  const auto model = std::ranges::find(models, &file) - models.begin();
  for (const v1::Dependency& each : request.dependencies()) {
    if (each.model() == model && each.has_digest()) choice.company.push_back({each.name(), FromProto(each.digest())});
  }
  return choice;
}

// `wanted` is NAME, or NAME/N for one of several.
absl::StatusOr<Choice> SettingOf(v1::JobRequest request, const std::string& wanted) {
  const std::pair<std::string, std::string> name_and_index = absl::StrSplit(wanted, absl::MaxSplits('/', 1));
  const auto& [name, index_text] = name_and_index;
  std::vector<v1::File*> files;
  if (const std::optional<JobKind> kind = KindOf(request.settings())) {
    pb::Message& settings = kind->Select(*request.mutable_settings());
    if (const std::optional<Setting> setting = SettingNamed(settings, name)) files = FilesOf(*setting, settings);
  }
  size_t index = 0;
  if ((index_text.empty() || absl::SimpleAtoi(index_text, &index)) && index < files.size())
    return InputOf(request, *files[index]);
  return absl::NotFoundError(absl::StrCat("That job was given no file as '", Shown(wanted), "'."));
}

class Reader {
 public:
  Reader(const ApiCall& call, const JobKind& kind, Spool& spool)
      : call_(call), kind_(kind), spool_(spool), settings_(kind.Select(*request_.mutable_settings())) {}

  absl::Status AddField(const std::string& key, const std::string& value) {
    v1::SubmitRequest& submission = read_.submission;
    if (ToUtf8(value) != value || value.starts_with(kOfPart)) {
      return absl::InvalidArgumentError(
          absl::StrCat("The field '", Shown(key), "' is not text. To send a file with curl, put @ before its name."));
    }
    if (key == "settings") return AddSettings(value);
    if (key == "format") {
      for (const absl::string_view format : absl::StrSplit(value, absl::ByAnyChar(", "), absl::SkipEmpty()))
        request_.add_formats(std::string(format));
    } else if (key == "priority") {
      int priority = 0;
      if (!absl::SimpleAtoi(value, &priority)) return absl::InvalidArgumentError("A priority is from -100 to 100.");
      submission.set_priority(priority);
    } else if (key == "label") {
      submission.set_label(value);
    } else if (key == "id") {
      submission.set_job_id(value);
    } else if (key == "model") {
      model_ = value;
    } else if (key == "input") {
      input_text_ = value;
    } else if (key != "wait" && key != "name") {
      return Set(key, value);
    }
    return absl::OkStatus();
  }

  absl::Status AddFile(const PostedFile& posted) {
    if (posted.name.empty() && posted.piece.digest.size == 0) return absl::OkStatus();  // A browser's empty chooser.
    std::vector<PostedFile> unpacked = {posted};
    if (ExtensionOf(posted.name) == "zip") {
      VIX_ASSIGN_OR_RETURN(unpacked, Unzip(posted, spool_));
    }
    if ((file_count_ += unpacked.size()) > kMostFiles)
      return Failure(v1::ERROR_CODE_TOO_LARGE, "A form has up to 10,000 files.");
    Files files;
    for (const PostedFile& file : unpacked) {
      read_.offsets[file.piece.digest.sha256] = file.piece.offset;
      files.push_back({file.name, file.piece.digest});
    }

    const std::string key = KeyOf(posted.field);
    const std::optional<Setting> setting = SettingNamed(settings_, key);
    if (key == "input" || key == "file") {
      std::ranges::copy(files, std::back_inserter(key == "input" ? inputs_ : others_));
      return absl::OkStatus();
    }
    if (!setting || setting->field->message_type() == nullptr) {
      return absl::InvalidArgumentError(absl::StrCat(
          "'", Shown(key), "' is no field of ", kind_.name(),
          " that takes a file. A model's other files go in 'file', and curl reads text from a file with <."));
    }
    VIX_ASSIGN_OR_RETURN(Choice choice, ChooseModel(files, "", key));
    const std::string stand_in = absl::StrCat(std::string(kOfPart), parts_.size());
    parts_.emplace(stand_in, std::move(choice));
    return Set(key, stand_in);
  }

  absl::StatusOr<FormRequest> Finish() && {
    if (inputs_.empty() && input_text_.empty()) {
      return absl::InvalidArgumentError("The form has no model. With curl, add -F input=@FILE.");
    }
    if (request_.formats().empty()) {
      const auto& formats = kind_.options().formats();
      request_.add_formats(std::ranges::count(formats, "glb") > 0 ? "glb" : formats[0]);
    }
    std::map<const v1::File*, Files> company;
    for (v1::File* file : NamedFiles(request_)) {
      const bool is_source = file == &request_.source();
      VIX_ASSIGN_OR_RETURN(Choice choice, is_source && input_text_.empty()
                                              ? ChooseModel(inputs_, model_, "input")
                                              : Resolve(is_source ? input_text_ : file->name()));
      file->set_name(ToUtf8(choice.file.name));
      *file->mutable_digest() = ToProto(choice.file.digest);
      company[file] = std::move(choice.company);
    }
    for (const v1::File* model : ModelsOf(request_)) {
      Bundle& bundle = read_.bundles.emplace_back();
      for (const BundledFile& file : company[model]) bundle.Add(file);
      for (const BundledFile& file : others_) bundle.Add(file);
    }
    *read_.submission.mutable_request() = request_;
    return std::move(read_);
  }

 private:
  absl::Status Set(const std::string& key, const Json& value) {
    pb::Message& run = *request_.mutable_run();
    pb::Message& holder = SettingNamed(run, key) ? run : settings_;
    const std::optional<Setting> setting = SettingNamed(holder, key);
    if (setting && !setting->field->is_repeated() && !ValuesOf(*setting, holder).empty()) {
      return absl::InvalidArgumentError(absl::StrCat("'", key, "' is given twice."));
    }
    return SettingsFromJson({{Shown(key), value}}, holder);
  }

  absl::Status AddSettings(const std::string& text) {
    const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
      return depth < kDeepestJson;
    };
    const Json object = Json::parse(text, is_shallow, /*allow_exceptions=*/false);
    if (!object.is_object()) return absl::InvalidArgumentError("The field 'settings' is not a JSON object.");
    for (const auto& [key, value] : object.items()) VIX_RETURN_IF_ERROR(Set(KeyOf(key), value));
    return absl::OkStatus();
  }

  absl::StatusOr<Choice> Resolve(const std::string& text) const {
    if (const auto part = parts_.find(text); part != parts_.end()) return part->second;
    if (text.starts_with(kOfJob)) return OfJob(text.substr(kOfJob.size()));
    for (const Files* files : {&others_, &inputs_}) {
      if (const auto file = std::ranges::find(*files, text, &BundledFile::name); file != files->end())
        return Choice{*file, inputs_};
    }
    return absl::InvalidArgumentError(
        absl::StrCat("The form has no file '", Shown(text), "'. To send one with curl, put @ before its name."));
  }

  absl::StatusOr<Choice> OfJob(const std::string& text) const {
    const std::pair<std::string, std::string> id_and_artefact = absl::StrSplit(text, absl::MaxSplits('/', 1));
    const auto& [id, wanted] = id_and_artefact;
    VIX_ASSIGN_OR_RETURN(const v1::Job job, api::GetJob(call_, id));
    if (wanted.empty()) return InputOf(job.request(), job.request().source());
    if (wanted.starts_with('@')) return SettingOf(job.request(), wanted.substr(1));
    Choice choice;
    for (const v1::Artefact& each : job.outcome().result().artefacts())
      choice.company.push_back({each.name(), FromProto(each.digest())});
    const auto artefact = std::ranges::find(choice.company, wanted, &BundledFile::name);
    if (artefact == choice.company.end())
      return absl::NotFoundError(absl::StrCat("Job ", id, " has no artefact '", Shown(wanted), "'."));
    choice.file = *artefact;
    return choice;
  }

  const ApiCall& call_;
  const JobKind kind_;
  Spool& spool_;
  v1::JobRequest request_;
  pb::Message& settings_;
  FormRequest read_;

  std::string model_;
  std::string input_text_;
  Files inputs_;
  Files others_;
  std::map<std::string, Choice> parts_;
  size_t file_count_ = 0;
};

}  // namespace

absl::StatusOr<FormRequest> ReadForm(const ApiCall& call, const std::string& kind, const Form& form, Spool& spool) {
  VIX_ASSIGN_OR_RETURN(const JobKind found, KindNamed(kind));
  Reader reader(call, found, spool);
  for (const auto& [name, value] : form.fields) VIX_RETURN_IF_ERROR(reader.AddField(KeyOf(name), value));
  for (const PostedFile& file : form.files) VIX_RETURN_IF_ERROR(reader.AddFile(file));
  return std::move(reader).Finish();
}

}  // namespace vix::http

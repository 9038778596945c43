// A record is a line {"version": 1, "jobs": N, "roots": []}, and then a line for each job. A path may be any bytes, so
// it has C's escapes within its JSON string.
#include "client/batch/record.h"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"
#include "platform/text.h"
#include "proto/files.h"
#include "proto/settings/json.h"

namespace vix {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;
constexpr std::chrono::days kKeptFor(90);

fs::path RecordOf(const fs::path& folder, const std::string& id) { return folder / (id + ".jsonl"); }

// What it takes to submit the job again.
Json EncodeRequest(v1::JobRequest request, const fs::path& here) {
  const std::optional<JobKind> kind = KindOf(request.settings());
  if (!kind) return nullptr;
  for (v1::File* file : NamedFiles(request)) file->set_name(ToUtf8((here / file->name()).native()));
  return {{"kind", kind->name()},
          {"settings", SettingsToJson(kind->Of(request.settings()))},
          {"run", SettingsToJson(request.run())},
          {"formats", std::vector(request.formats().begin(), request.formats().end())}};
}

Json Encode(const PlannedJob& job, const fs::path& here) {
  const auto whole = [&](const fs::path& path) { return absl::CEscape((here / path).native()); };
  Json json = {{"input", whole(job.request.source().name())},
               {"models", Json::array()},
               {"extras", Json::object()},
               {"inputs", Json::array()},
               {"request", job.fault.ok() ? EncodeRequest(job.request, here) : nullptr},
               {"priority", job.priority}};
  for (const fs::path& path : job.outputs.models) json["models"].push_back(whole(path));
  for (const auto& [name, path] : job.outputs.extras) json["extras"][name] = whole(path);
  for (const fs::path& path : job.outputs.inputs) json["inputs"].push_back(whole(path));
  return json;
}

// These throw if the record is damaged.
std::string DecodePath(const Json& text) {
  std::string path;
  if (!absl::CUnescape(text.get<std::string>(), &path) || !path.starts_with('/'))
    throw std::runtime_error("not a path");
  return path;
}

void DecodeRequest(const Json& json, v1::JobRequest& request) {
  const std::vector<JobKind> kinds = JobKinds();
  const auto kind = std::ranges::find(kinds, json.at("kind").get<std::string>(), &JobKind::name);
  if (kind == kinds.end() || !SettingsFromJson(json.at("settings"), kind->Select(*request.mutable_settings())).ok() ||
      !SettingsFromJson(json.at("run"), *request.mutable_run()).ok()) {
    throw std::runtime_error("not a request");
  }
  for (const Json& format : json.at("formats")) request.add_formats(format.get<std::string>());
}

PlannedJob DecodeJob(const Json& json) {
  PlannedJob job;
  job.request.mutable_source()->set_name(DecodePath(json.at("input")));
  for (const Json& path : json.at("models")) job.outputs.models.emplace_back(DecodePath(path));
  for (const auto& [name, path] : json.at("extras").items()) job.outputs.extras[name] = DecodePath(path);
  for (const Json& path : json.at("inputs")) job.outputs.inputs.emplace_back(DecodePath(path));
  if (!json.at("request").is_null()) DecodeRequest(json.at("request"), job.request);
  job.priority = json.at("priority");
  if (job.outputs.models.empty()) throw std::runtime_error("no output");
  return job;
}

void RemoveOldRecords(const fs::path& folder) {
  const fs::file_time_type oldest = fs::file_time_type::clock::now() - kKeptFor;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code gone;
    if (entry->path().extension() == ".jsonl" && entry->last_write_time(gone) < oldest && !gone)
      fs::remove(entry->path(), gone);
  }
}

}  // namespace

absl::Status WriteBatchRecord(const fs::path& folder, const std::string& id, const BatchRecord& record) {
  const std::vector<PlannedJob>& jobs = record.jobs;
  VIX_RETURN_IF_ERROR(MakeFolders(folder));
  RemoveOldRecords(folder);
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  Json heading = {{"version", kVersion}, {"jobs", jobs.size()}, {"roots", Json::array()}};
  for (const fs::path& root : record.roots) heading["roots"].push_back(absl::CEscape(root.native()));
  std::string text = heading.dump() + "\n";
  for (const PlannedJob& job : jobs) absl::StrAppend(&text, Encode(job, here).dump(), "\n");
  VIX_ASSIGN_OR_RETURN(const File file, File::Open(RecordOf(folder, id), O_WRONLY | O_CREAT | O_EXCL));
  return file.Write(text);
}

absl::StatusOr<BatchRecord> ReadBatchRecord(const fs::path& folder, const std::string& id) {
  const fs::path path = RecordOf(folder, id);
  std::ifstream lines;
  if (std::ranges::all_of(id, absl::ascii_isalnum)) lines.open(path);
  if (!lines.is_open()) {
    return absl::NotFoundError(absl::StrCat(folder.native(), " has no record of where the results of batch ", id,
                                            " go. Run its manifest again: what is done comes from the cache."));
  }
  absl::Status damaged =
      absl::InternalError(absl::StrCat(path.native(), " is damaged. Run the batch's manifest again."));
  try {
    std::string line;
    std::getline(lines, line);
    const Json heading = Json::parse(line);
    if (heading.at("version") != kVersion)
      return absl::InternalError(absl::StrCat(path.native(), " is from a newer Vix. Upgrade this one."));
    BatchRecord record;
    for (const Json& root : heading.at("roots")) record.roots.emplace_back(DecodePath(root));
    while (std::getline(lines, line)) record.jobs.push_back(DecodeJob(Json::parse(line)));
    if (heading.at("jobs") == record.jobs.size()) return record;
    return damaged;
  } catch (const std::exception&) {
    return damaged;
  }
}

}  // namespace vix

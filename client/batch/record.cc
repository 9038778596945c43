// A record is a line {"version": 1, "jobs": N}, and then a line for each job. A path may be any bytes, so it has C's
// escapes within its JSON string.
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

namespace vix {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr std::chrono::days kKeptFor(90);

fs::path RecordOf(const fs::path& folder, const std::string& id) { return folder / (id + ".jsonl"); }

Json Encode(const PlannedJob& job, const fs::path& here) {
  const auto whole = [&](const fs::path& path) { return absl::CEscape((here / path).native()); };
  Json json = {{"input", whole(job.request.source().name())},
               {"models", Json::array()},
               {"extras", Json::object()},
               {"inputs", Json::array()}};
  for (const fs::path& path : job.outputs.models) json["models"].push_back(whole(path));
  for (const auto& [name, path] : job.outputs.extras) json["extras"][name] = whole(path);
  for (const fs::path& path : job.outputs.inputs) json["inputs"].push_back(whole(path));
  return json;
}

// These two throw if the record is damaged.
std::string DecodePath(const Json& text) {
  std::string path;
  if (!absl::CUnescape(text.get<std::string>(), &path) || !path.starts_with('/'))
    throw std::runtime_error("not a path");
  return path;
}

PlannedJob DecodeJob(const Json& json) {
  PlannedJob job;
  job.request.mutable_source()->set_name(DecodePath(json.at("input")));
  for (const Json& path : json.at("models")) job.outputs.models.emplace_back(DecodePath(path));
  for (const auto& [name, path] : json.at("extras").items()) job.outputs.extras[name] = DecodePath(path);
  for (const Json& path : json.at("inputs")) job.outputs.inputs.emplace_back(DecodePath(path));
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

absl::Status WriteBatchRecord(const fs::path& folder, const std::string& id, const std::vector<PlannedJob>& jobs) {
  VIX_RETURN_IF_ERROR(MakeFolders(folder));
  RemoveOldRecords(folder);
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  std::string text = Json({{"version", kVersion}, {"jobs", jobs.size()}}).dump() + "\n";
  for (const PlannedJob& job : jobs) absl::StrAppend(&text, Encode(job, here).dump(), "\n");
  VIX_ASSIGN_OR_RETURN(const File file, File::Open(RecordOf(folder, id), O_WRONLY | O_CREAT | O_EXCL));
  return file.Write(text);
}

absl::StatusOr<std::vector<PlannedJob>> ReadBatchRecord(const fs::path& folder, const std::string& id) {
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
    std::vector<PlannedJob> jobs;
    while (std::getline(lines, line)) jobs.push_back(DecodeJob(Json::parse(line)));
    if (heading.at("jobs") == jobs.size()) return jobs;
    return damaged;
  } catch (const std::exception&) {
    return damaged;
  }
}

}  // namespace vix

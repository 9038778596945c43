#include "server/task.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "platform/text.h"
#include "proto/build_id.h"
#include "proto/files.h"
#include "proto/settings/json.h"

namespace vix {
namespace {

// Unicode reserves these two characters for a program's own use, so no user's text has them.
std::string StandIn(size_t index) { return absl::StrCat("\uFDD0", index, "\uFDD1"); }

v1::Task TaskOf(v1::JobRequest request) {
  v1::Task task;
  for (const v1::File* model : ModelsOf(request)) task.add_extensions(ExtensionOf(model->name()));
  request.clear_warnings();
  const std::vector<v1::File*> files = NamedFiles(request);
  for (size_t i = 0; i < files.size(); ++i) files[i]->set_name(StandIn(i));
  *task.mutable_request() = std::move(request);
  task.set_results_id(ResultsId());
  return task;
}

std::string Spell(const v1::Digest& digest) { return absl::StrCat(digest.sha256(), "-", digest.size()); }

}  // namespace

v1::Task JobTask(const v1::JobRequest& request) { return TaskOf(request); }

v1::Task ScanTask(const v1::JobRequest& request) {
  v1::JobRequest scan;
  *scan.mutable_source() = request.source();
  *scan.mutable_run() = request.run();
  *scan.mutable_dependencies() = request.dependencies();
  return TaskOf(std::move(scan));
}

std::string KeyOf(const v1::Task& task) {
  std::string text;
  // With its length first, no value can pass for the start of another.
  const auto add = [&](const char* label, const std::string& value) {
    absl::StrAppend(&text, label, " ", value.size(), " ", value, "\n");
  };
  const v1::JobRequest& request = task.request();
  const std::optional<JobKind> kind = KindOf(request.settings());
  add("vix-key", "1");
  add("build", task.results_id());
  add("kind", kind ? kind->name() : "");
  if (kind) add("settings", CanonicalSettings(kind->Of(request.settings())));
  add("run", CanonicalSettings(request.run()));
  add("source", Spell(request.source().digest()));
  for (const std::string& extension : task.extensions()) add("extension", extension);
  for (const v1::Dependency& dependency : request.dependencies()) {
    add("model", absl::StrCat(dependency.model()));
    add("dependency", dependency.name());
    add("contents", dependency.has_digest() ? Spell(dependency.digest()) : "absent");
  }
  for (const std::string& format : request.formats()) add("format", format);
  return DigestOf(text).sha256;
}

void RestoreNames(v1::JobRequest request, std::string& text) {
  std::vector<std::pair<std::string, std::string>> names;
  for (const v1::File* file : NamedFiles(request)) names.emplace_back(StandIn(names.size()), file->name());
  absl::StrReplaceAll(names, &text);
}

void RestoreNames(v1::Job& job) {
  if (!job.has_outcome()) return;
  std::vector<std::pair<std::string, std::string>> in_text;
  std::vector<std::pair<std::string, std::string>> in_json;
  for (const v1::File* file : NamedFiles(*job.mutable_request())) {
    const std::string stand_in = StandIn(in_text.size());
    in_text.emplace_back(stand_in, file->name());
    in_json.emplace_back(stand_in, EscapeForJson(file->name()));
  }
  v1::Outcome& outcome = *job.mutable_outcome();
  if (outcome.has_error()) absl::StrReplaceAll(in_text, outcome.mutable_error()->mutable_message());
  if (!outcome.has_result()) return;
  v1::Result& result = *outcome.mutable_result();
  for (std::string& warning : *result.mutable_warnings()) absl::StrReplaceAll(in_text, &warning);
  absl::StrReplaceAll(in_text, result.mutable_summary());
  absl::StrReplaceAll(in_json, result.mutable_report_json());
}

}  // namespace vix

#include <nlohmann/json.hpp>

#include "client/cli/report.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

Json Headings(const std::vector<v1::Job>& jobs) {
  Json list = Json::array();
  for (const v1::Job& job : jobs) list.push_back(HeadingToJson(job));
  return list;
}

class JsonForScripts final : public Report {
 public:
  JsonForScripts(Terminal& terminal, int indent) : terminal_(terminal), indent_(indent) {}

  void Ended(const v1::Job& job, const std::vector<OutputFile>& written) override {
    NoteProblems(terminal_, job);
    Print(ToJson(job, PathsOf(written)));
  }

  void Detached(const v1::Job& job) override { Ended(job, {}); }

  void Status(const v1::Job& job) override { Print(ToJson(job)); }

  void Jobs(const std::vector<v1::Job>& jobs) override { Print({{"jobs", Headings(jobs)}}); }

  void Log(const v1::Log& log) override { Print(ToJson(log)); }

  void Deleted(const Deletion& deletion) override {
    Json json = {{"deleted", deletion.ids}, {"failed", Json::array()}};
    for (const auto& [id, error] : deletion.failures) {
      NoteError(terminal_, error);
      json["failed"].push_back({{"id", id}, {"error", ToJson(error)}});
    }
    json.update(ToJson(deletion.freed));
    Print(json);
  }

  void Batches(const v1::ListBatchesResponse& list) override { Print(ToJson(list)); }

  void Batch(const v1::Batch& batch, const std::vector<v1::Job>& jobs) override {
    Json json = ToJson(batch);
    json["jobs"] = Headings(jobs);
    Print(json);
  }

  void Workers(const v1::ListWorkersResponse& list, const v1::Queue& queue) override { Print(ToJson(list, queue)); }

  void Queue(const v1::Queue& queue) override { Print(ToJson(queue)); }

  void Cache(const v1::Cache& cache) override { Print(ToJson(cache)); }

  void Verified(const v1::Verification& verification) override { Print(ToJson(verification)); }

  void Pruned(const v1::Freed& freed) override { Print(ToJson(freed)); }

  void Stopped(bool was_running) override { Print({{"was_running", was_running}}); }

  // In a job's shape, so that a script reads `state` and `error` in one way whatever went wrong.
  void Failed(const v1::Error& error, const v1::Job& job) override {
    v1::Job failed = job;
    failed.set_state(v1::JOB_STATE_FAILED);
    failed.clear_progress();
    *failed.mutable_outcome()->mutable_error() = error;
    Ended(failed, {});
  }

 private:
  void Print(const Json& json) { terminal_.Print(JsonText(json, indent_)); }

  Terminal& terminal_;
  int indent_;
};

}  // namespace

std::unique_ptr<Report> JsonReport(Terminal& terminal, bool on_one_line) {
  return std::make_unique<JsonForScripts>(terminal, on_one_line ? -1 : 2);
}

}  // namespace vix

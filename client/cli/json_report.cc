// What --json prints is a promise to scripts: add keys, but change none. docs/cli.md lists them.
#include <google/protobuf/util/time_util.h>

#include <nlohmann/json.hpp>

#include "client/cli/report.h"
#include "proto/settings/json.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

Json OrNull(bool known, Json value) { return known ? std::move(value) : Json(); }

Json ToJson(const v1::Error& error) {
  return {{"code", CodeName(error)}, {"message", error.message()}, {"retryable", error.retryable()}};
}

Json Artefacts(const v1::Result& result, const std::vector<OutputFile>& written) {
  Json list = Json::array();
  for (const v1::Artefact& artefact : result.artefacts()) {
    Json paths = Json::array();
    for (const OutputFile& file : written) {
      if (file.artefact.name() == artefact.name()) paths.push_back(file.path.native());
    }
    list.push_back({{"name", artefact.name()},
                    {"sha256", artefact.digest().sha256()},
                    {"size", artefact.digest().size()},
                    {"paths", paths}});
  }
  return list;
}

// What a list shows of a job.
Json Heading(const v1::Job& job) {
  const std::optional<JobKind> kind = KindOf(job.request().settings());
  const bool accepted = job.has_create_time();
  Json json = {{"id", OrNull(accepted, job.id())},
               {"kind", OrNull(kind.has_value(), KindName(job))},
               {"state", StateName(job)},
               {"cached", job.cached()},
               {"key", OrNull(!job.key().empty(), job.key())},
               {"input", OrNull(job.request().has_source(), job.request().source().name())},
               {"settings", kind ? SettingsToJson(kind->Of(job.request().settings())) : Json()},
               {"submitted", OrNull(accepted, google::protobuf::util::TimeUtil::ToString(job.create_time()))},
               {"attempts", job.attempts()}};
  if (job.has_progress()) json["progress"] = {{"stage", job.progress().stage()}, {"done", job.progress().done()}};
  if (job.outcome().has_error()) json["error"] = ToJson(job.outcome().error());
  return json;
}

Json Whole(const v1::Job& job, const std::vector<OutputFile>& written) {
  const v1::Result& result = job.outcome().result();
  const Json report = Json::parse(result.report_json(), nullptr, false);
  Json json = Heading(job);
  json["artefacts"] = Artefacts(result, written);
  json["warnings"] = WarningsOf(job);
  json["report"] = OrNull(report.is_object(), report);
  json["stages"] = Json::object();
  for (const v1::StageTime& stage : job.outcome().stages()) json["stages"][stage.name()] = stage.seconds();
  json["peak_memory_bytes"] = job.outcome().peak_memory_bytes();
  return json;
}

class JsonForScripts final : public Report {
 public:
  JsonForScripts(Terminal& terminal, int indent) : terminal_(terminal), indent_(indent) {}

  void Ended(const v1::Job& job, const std::vector<OutputFile>& written) override {
    NoteProblems(terminal_, job);
    Print(Whole(job, written));
  }

  void Detached(const v1::Job& job) override { Ended(job, {}); }

  void Status(const v1::Job& job) override { Print(Whole(job, {})); }

  void Jobs(const std::vector<v1::Job>& jobs) override {
    Json list = Json::array();
    for (const v1::Job& job : jobs) list.push_back(Heading(job));
    Print({{"jobs", list}});
  }

  void Workers(const v1::ListWorkersResponse& workers) override {
    Json list = Json::array();
    for (const v1::Worker& worker : workers.workers()) {
      list.push_back({{"host", worker.host()},
                      {"pid", worker.pid()},
                      {"build", worker.build_id()},
                      {"jobs", std::vector<std::string>(worker.job_ids().begin(), worker.job_ids().end())}});
    }
    Print({{"workers", list}});
  }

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
  void Print(const Json& json) { terminal_.Print(json.dump(indent_, ' ', false, Json::error_handler_t::replace)); }

  Terminal& terminal_;
  int indent_;
};

}  // namespace

std::unique_ptr<Report> JsonReport(Terminal& terminal, bool on_one_line) {
  return std::make_unique<JsonForScripts>(terminal, on_one_line ? -1 : 2);
}

}  // namespace vix

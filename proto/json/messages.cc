#include "proto/json/messages.h"

#include <google/protobuf/util/time_util.h>

#include <nlohmann/json.hpp>

#include "proto/json/names.h"
#include "proto/settings/json.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;
using google::protobuf::util::TimeUtil;

Json OrNull(bool known, Json value) { return known ? std::move(value) : Json(); }

Json OrNull(const std::string& text) { return OrNull(!text.empty(), text); }

Json List(const pb::RepeatedPtrField<std::string>& texts) {
  return std::vector<std::string>(texts.begin(), texts.end());
}

Json Artefacts(const v1::Result& result, const ArtefactPaths& paths) {
  Json list = Json::array();
  for (const v1::Artefact& artefact : result.artefacts()) {
    const auto written = paths.find(artefact.name());
    list.push_back({{"name", artefact.name()},
                    {"sha256", artefact.digest().sha256()},
                    {"size", artefact.digest().size()},
                    {"paths", written == paths.end() ? Json::array() : Json(written->second)}});
  }
  return list;
}

template <typename Messages>
Json ListOf(const Messages& messages) {
  Json list = Json::array();
  for (const auto& message : messages) list.push_back(ToJson(message));
  return list;
}

}  // namespace

Json HeadingToJson(const v1::Job& job) {
  const std::optional<JobKind> kind = KindOf(job.request().settings());
  const bool accepted = job.has_create_time();
  Json json = {{"id", OrNull(accepted, job.id())},
               {"kind", OrNull(kind.has_value(), KindName(job))},
               {"state", StateName(job)},
               {"cached", job.cached()},
               {"key", OrNull(job.key())},
               {"input", OrNull(job.request().has_source(), job.request().source().name())},
               {"settings", kind ? SettingsToJson(kind->Of(job.request().settings())) : Json()},
               {"submitted", OrNull(accepted, TimeUtil::ToString(job.create_time()))},
               {"ended", OrNull(job.has_end_time(), TimeUtil::ToString(job.end_time()))},
               {"attempts", job.attempts()},
               {"client", OrNull(job.client())},
               {"priority", job.priority()},
               {"batch", OrNull(job.batch_id())},
               {"label", OrNull(job.label())},
               {"waiting", OrNull(job.waiting())},
               {"worker", OrNull(job.worker())},
               {"cache_miss", OrNull(job.cache_miss())}};
  if (job.has_progress()) json["progress"] = {{"stage", job.progress().stage()}, {"done", job.progress().done()}};
  if (job.outcome().has_error()) json["error"] = ToJson(job.outcome().error());
  return json;
}

Json ToJson(const v1::Job& job, const ArtefactPaths& paths) {
  const v1::Result& result = job.outcome().result();
  const Json report = Json::parse(result.report_json(), nullptr, false);
  Json json = HeadingToJson(job);
  json["artefacts"] = Artefacts(result, paths);
  json["warnings"] = WarningsOf(job);
  json["report"] = OrNull(report.is_object(), report);
  json["stages"] = Json::object();
  for (const v1::StageTime& stage : job.outcome().stages()) json["stages"][stage.name()] = stage.seconds();
  json["peak_memory_bytes"] = job.outcome().peak_memory_bytes();
  return json;
}

Json ToJson(const v1::Error& error) {
  return {{"code", CodeName(error)}, {"message", error.message()}, {"retryable", error.retryable()}};
}

Json ToJson(const v1::Log& log) {
  Json entries = Json::array();
  for (const v1::Log::Entry& entry : log.entries()) {
    entries.push_back({{"time", TimeUtil::ToString(entry.time())}, {"text", entry.text()}});
  }
  return {{"entries", entries}};
}

Json ToJson(const v1::Batch& batch) {
  return {{"id", batch.id()},
          {"name", batch.name()},
          {"state", StateName(batch)},
          {"client", OrNull(batch.client())},
          {"submitted", OrNull(batch.has_create_time(), TimeUtil::ToString(batch.create_time()))},
          {"size", batch.size()},
          {"queued", batch.queued()},
          {"running", batch.running()},
          {"succeeded", batch.succeeded()},
          {"failed", batch.failed()},
          {"cancelled", batch.cancelled()},
          {"absent", AbsentFrom(batch)},
          {"cached", batch.cached()}};
}

Json ToJson(const v1::Worker& worker) {
  return {{"name", worker.name()},
          {"host", worker.host()},
          {"pid", worker.pid()},
          {"build", worker.build_id()},
          {"cores", worker.cores()},
          {"memory_bytes", worker.memory_bytes()},
          {"state", StateName(worker)},
          {"reason", OrNull(worker.reason())},
          {"jobs", List(worker.job_ids())},
          {"jobs_done", worker.jobs_done()}};
}

Json ToJson(const v1::ListBatchesResponse& list) { return {{"batches", ListOf(list.batches())}}; }

Json ToJson(const v1::ListWorkersResponse& list, const v1::Queue& queue) {
  return {{"workers", ListOf(list.workers())}, {"paused", queue.paused()}};
}

Json ToJson(const v1::Queue& queue) {
  return {
      {"queued", queue.queued()}, {"running", queue.running()}, {"limit", queue.limit()}, {"paused", queue.paused()}};
}

Json ToJson(const v1::Cache& cache) {
  return {{"blobs", cache.blobs()},
          {"bytes", cache.bytes()},
          {"limit_bytes", cache.limit_bytes()},
          {"disk_free_bytes", cache.disk_free_bytes()},
          {"results", cache.results()},
          {"jobs", cache.jobs()},
          {"hits", cache.hits()},
          {"misses", cache.misses()}};
}

Json ToJson(const v1::Verification& verification) {
  return {{"blobs", verification.blobs()},
          {"bytes", verification.bytes()},
          {"lost_blobs", verification.lost_blobs()},
          {"index_faults", List(verification.index_faults())}};
}

Json ToJson(const v1::Freed& freed) { return {{"freed_blobs", freed.blobs()}, {"freed_bytes", freed.bytes()}}; }

std::string JsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace vix

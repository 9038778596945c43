#include "proto/json/names.h"

#include <algorithm>

#include "proto/settings/schema.h"

namespace vix {
namespace {

std::string NameOf(const pb::EnumDescriptor& type, int number) {
  const pb::EnumValueDescriptor* value = type.FindValueByNumber(number);
  return value == nullptr ? "unknown" : ShortName(*value);
}

}  // namespace

std::string KindName(const v1::Job& job) {
  const std::optional<JobKind> kind = KindOf(job.request().settings());
  return kind ? kind->name() : "unknown";
}

std::string StateName(const v1::Job& job) { return NameOf(*v1::JobState_descriptor(), job.state()); }

std::string StateName(const v1::Worker& worker) { return NameOf(*v1::WorkerState_descriptor(), worker.state()); }

std::string CodeName(const v1::Error& error) { return NameOf(*v1::ErrorCode_descriptor(), error.code()); }

std::string CodeName(const v1::Outcome& outcome) { return outcome.has_result() ? "ok" : CodeName(outcome.error()); }

std::string StateName(const v1::Batch& batch) {
  if (batch.running() > 0) return "running";
  if (batch.queued() > 0) return "queued";
  if (batch.failed() > 0 && !batch.stopped()) return "failed";
  if (batch.failed() + batch.cancelled() > 0) return "cancelled";
  if (AbsentFrom(batch) == 0) return "succeeded";
  return batch.stopped() ? "cancelled" : "incomplete";
}

int64_t AbsentFrom(const v1::Batch& batch) {
  const int64_t present = batch.queued() + batch.running() + batch.succeeded() + batch.failed() + batch.cancelled();
  return std::max<int64_t>(0, batch.size() - present);
}

std::vector<std::string> WarningsOf(const v1::Job& job) {
  std::vector<std::string> warnings(job.request().warnings().begin(), job.request().warnings().end());
  const auto& own = job.outcome().result().warnings();
  warnings.insert(warnings.end(), own.begin(), own.end());
  return warnings;
}

}  // namespace vix

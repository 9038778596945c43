#include "server/job_rows.h"

#include <google/protobuf/util/time_util.h>

#include "absl/strings/str_cat.h"
#include "platform/digest.h"
#include "proto/errors.h"
#include "proto/json/names.h"

namespace vix {

using google::protobuf::util::TimeUtil;

JobEnding EndingOf(const v1::Outcome& outcome) {
  if (outcome.has_result()) return JobEnding::kSucceeded;
  return outcome.error().code() == v1::ERROR_CODE_CANCELLED ? JobEnding::kCancelled : JobEnding::kFailed;
}

void End(v1::Job& job, const v1::Outcome& outcome) {
  *job.mutable_outcome() = outcome;
  if (outcome.has_result()) {
    job.set_state(v1::JOB_STATE_SUCCEEDED);
  } else {
    job.set_state(EndingOf(outcome) == JobEnding::kCancelled ? v1::JOB_STATE_CANCELLED : v1::JOB_STATE_FAILED);
  }
}

void EndAsHit(v1::Job& job, const v1::Outcome& outcome) {
  End(job, outcome);
  job.set_cached(true);
  job.clear_cache_miss();
}

v1::Job ToJob(const JobRow& row) {
  v1::Job job;
  job.set_id(row.id);
  job.set_state(v1::JOB_STATE_QUEUED);
  if (row.scanned) job.set_key(row.key);
  job.set_client(row.client);
  job.set_batch_id(row.batch);
  job.set_priority(row.priority);
  job.set_label(row.label);
  job.set_cached(row.cached);
  job.set_cache_miss(row.miss);
  job.set_attempts(row.attempts);
  *job.mutable_create_time() = TimeUtil::MillisecondsToTimestamp(row.created_ms);
  v1::Outcome outcome;
  if (!job.mutable_request()->ParseFromString(row.request) || !outcome.ParseFromString(row.outcome)) {
    End(job, FailedOutcome(MakeError(v1::ERROR_CODE_DATA_LOST, "The job's record is damaged. Submit it again.")));
  } else if (row.ending != JobEnding::kNone) {
    End(job, outcome);
    // One that Submit answered at once ended when it was created, as Submit said.
    const bool at_once = row.cached || !row.scanned;
    *job.mutable_end_time() = at_once ? job.create_time() : TimeUtil::MicrosecondsToTimestamp(row.ended_us);
  }
  return job;
}

JobRow ToRow(const v1::Job& job) {
  // Blobs are listed by key, so every row has one.
  return {.id = job.id(),
          .key = job.key().empty() ? "job " + job.id() : job.key(),
          .client = job.client(),
          .batch = job.batch_id(),
          .priority = job.priority(),
          .label = job.label(),
          .lineage = LineageOf(job),
          .miss = job.cache_miss(),
          .scanned = !job.key().empty(),
          .created_ms = TimeUtil::TimestampToMilliseconds(job.create_time()),
          .attempts = job.attempts(),
          .cached = job.cached(),
          .request = job.request().SerializeAsString(),
          .ending = job.has_outcome() ? EndingOf(job.outcome()) : JobEnding::kNone,
          .outcome = job.outcome().SerializeAsString()};
}

int64_t LineageOf(const v1::Job& job) {
  constexpr size_t kDigits = 15;
  const std::string& label = job.label().empty() ? job.request().source().name() : job.label();
  const Digest digest = DigestOf(absl::StrCat(KindName(job), " ", job.client().size(), " ", job.client(), label));
  return std::stoll(digest.sha256.substr(0, kDigits), nullptr, 16);
}

void Abridge(v1::Job& job) {
  job.mutable_request()->clear_dependencies();
  job.mutable_request()->clear_warnings();
  if (job.outcome().has_result()) job.mutable_outcome()->mutable_result()->Clear();
}

}  // namespace vix

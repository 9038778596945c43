#include "server/ledger.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"

namespace vix {
namespace {

using google::protobuf::util::TimeUtil;

constexpr int kDefaultPageSize = 100;
constexpr int kLargestPageSize = 1000;
// A page ends early once it is this large, to stay inside one message.
constexpr size_t kFullPageBytes = size_t{1} << 20;

v1::Job ToJob(const JobRow& row) {
  v1::Job job;
  job.set_id(row.id);
  job.set_state(v1::JOB_STATE_QUEUED);
  job.set_key(row.key);
  job.set_cached(row.cached);
  job.set_attempts(row.attempts);
  *job.mutable_create_time() = TimeUtil::MillisecondsToTimestamp(row.created_ms);
  v1::Outcome outcome;
  if (!job.mutable_request()->ParseFromString(row.request) || !outcome.ParseFromString(row.outcome.value_or(""))) {
    End(job, FailedOutcome(MakeError(v1::ERROR_CODE_DATA_LOST, "The job's record is damaged. Submit it again.")));
  } else if (row.outcome) {
    End(job, outcome);
  }
  return job;
}

void Abridge(v1::Job& job) {
  job.mutable_request()->clear_dependencies();
  job.mutable_request()->clear_warnings();
  if (job.outcome().has_result()) job.mutable_outcome()->mutable_result()->Clear();
}

}  // namespace

void End(v1::Job& job, const v1::Outcome& outcome) {
  *job.mutable_outcome() = outcome;
  if (outcome.has_result()) {
    job.set_state(v1::JOB_STATE_SUCCEEDED);
  } else {
    job.set_state(outcome.error().code() == v1::ERROR_CODE_CANCELLED ? v1::JOB_STATE_CANCELLED : v1::JOB_STATE_FAILED);
  }
}

absl::Status Ledger::Add(const v1::Job& job) {
  return index_.AddJob(
      {.id = job.id(),
       .key = job.key(),
       .created_ms = TimeUtil::TimestampToMilliseconds(job.create_time()),
       .attempts = job.attempts(),
       .cached = job.cached(),
       .request = job.request().SerializeAsString(),
       .outcome = job.has_outcome() ? std::optional(job.outcome().SerializeAsString()) : std::nullopt});
}

absl::StatusOr<v1::Job> Ledger::Find(const std::string& id) {
  VIX_ASSIGN_OR_RETURN(const std::optional<JobRow> row, index_.FindJob(id));
  if (!row) return absl::NotFoundError(absl::StrCat("There is no job '", id.substr(0, 64), "'."));
  return ToJob(*row);
}

absl::StatusOr<std::vector<v1::Job>> Ledger::Unfinished() {
  VIX_ASSIGN_OR_RETURN(const std::vector<JobRow> rows, index_.UnfinishedJobs());
  std::vector<v1::Job> jobs(rows.size());
  std::ranges::transform(rows, jobs.begin(), ToJob);
  return jobs;
}

absl::StatusOr<v1::ListJobsResponse> Ledger::List(const v1::ListJobsRequest& request) {
  int64_t before = std::numeric_limits<int64_t>::max();
  if (request.page_size() < 0) return absl::InvalidArgumentError("The page size is negative.");
  if (!request.page_token().empty() && !absl::SimpleAtoi(request.page_token(), &before)) {
    return absl::InvalidArgumentError("The page token is not one that ListJobs gave.");
  }
  const int size = request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kLargestPageSize);
  VIX_ASSIGN_OR_RETURN(const std::vector<JobRow> rows, index_.JobsBefore(before, size + 1));

  v1::ListJobsResponse page;
  size_t bytes = 0;
  for (const JobRow& row : rows) {
    if (page.jobs_size() == size || bytes > kFullPageBytes) {
      page.set_next_page_token(absl::StrCat(row.number + 1));
      break;
    }
    v1::Job& job = *page.add_jobs() = ToJob(row);
    Abridge(job);
    bytes += job.ByteSizeLong();
  }
  return page;
}

absl::Status Ledger::Finish(std::span<const std::string> ids, const std::string& key, const v1::Outcome& outcome) {
  return index_.Finish(ids, key, outcome.SerializeAsString(),
                       outcome.has_result() ? std::optional(outcome.result().SerializeAsString()) : std::nullopt);
}

absl::StatusOr<std::optional<v1::Outcome>> Ledger::FindResult(const std::string& key) {
  VIX_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, index_.FindResult(key));
  v1::Outcome outcome;
  if (!bytes || !outcome.mutable_result()->ParseFromString(*bytes)) return std::nullopt;
  return outcome;
}

}  // namespace vix

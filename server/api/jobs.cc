#include "server/api/jobs.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "proto/json/names.h"
#include "server/access/gate.h"
#include "server/api/batches.h"
#include "server/job_rows.h"
#include "server/task.h"

namespace vix::api {
namespace {

using google::protobuf::util::TimeUtil;

constexpr int kDefaultPageSize = 100;
constexpr int kLargestPageSize = 1000;
// A page ends early once it is this large, to stay inside one message.
constexpr size_t kFullPageBytes = size_t{1} << 20;

absl::StatusOr<JobFilter> FilterOf(const Caller& caller, const v1::ListJobsRequest& request) {
  JobFilter filter;
  if (!request.page_token().empty() && !absl::SimpleAtoi(request.page_token(), &filter.before)) {
    return absl::InvalidArgumentError("The page token is not one that ListJobs gave.");
  }
  if (!caller.SeesAll()) filter.client = caller.name;
  if (!request.batch_id().empty()) filter.batch = request.batch_id();
  if (request.state() != v1::JOB_STATE_UNSPECIFIED) filter.ending = JobEnding::kNone;
  if (request.state() == v1::JOB_STATE_SUCCEEDED) filter.ending = JobEnding::kSucceeded;
  if (request.state() == v1::JOB_STATE_FAILED) filter.ending = JobEnding::kFailed;
  if (request.state() == v1::JOB_STATE_CANCELLED) filter.ending = JobEnding::kCancelled;
  return filter;
}

// The index can't tell them from the queued ones, which may be a thousand times as many.
absl::StatusOr<std::vector<JobRow>> RunningRows(const Backend& backend, const JobFilter& filter) {
  std::vector<JobRow> rows;
  for (const std::string& id : backend.scheduler.RunningJobs(filter.batch.value_or(""))) {
    VIX_ASSIGN_OR_RETURN(std::optional<JobRow> row, backend.ledger.index().Lock().jobs().Find(id));
    if (row && row->number < filter.before && row->label != filter.not_label &&
        filter.client.value_or(row->client) == row->client)
      rows.push_back(*std::move(row));
  }
  std::ranges::sort(rows, std::greater(), &JobRow::number);
  return rows;
}

std::string LastWords(const v1::Job& job) {
  const v1::Outcome& outcome = job.outcome();
  if (outcome.has_error()) return absl::StrCat("Ended with ", CodeName(outcome), ". ", outcome.error().message());
  if (job.cached()) return "Answered from the cache.";
  std::string text = absl::StrCat("Succeeded, in ", outcome.peak_memory_bytes() >> 20, " MiB.");
  for (const v1::StageTime& stage : outcome.stages())
    absl::StrAppendFormat(&text, "\n%8.3f s  %s", stage.seconds(), stage.name());
  return text;
}

}  // namespace

absl::StatusOr<int> PageSize(int asked) {
  if (asked < 0) return absl::InvalidArgumentError("The page size is negative.");
  return asked == 0 ? kDefaultPageSize : std::min(asked, kLargestPageSize);
}

absl::StatusOr<v1::SubmitResponse> Submit(const ApiCall& call, const v1::SubmitRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kClient));
  const auto start = std::chrono::steady_clock::now();
  const bool in_batch = !request.batch_id().empty();
  if (in_batch) VIX_RETURN_IF_ERROR(FindBatch(call, request.batch_id()).status());
  VIX_ASSIGN_OR_RETURN(v1::SubmitResponse response, call.backend.intake.Submit(call.caller, request, call.waits));
  // Looking only now leaves no moment in which a job could slip into a batch that is being cancelled.
  if (in_batch && response.has_job() && !response.job().has_outcome()) {
    VIX_ASSIGN_OR_RETURN(const BatchRow batch, FindBatch(call, request.batch_id()));
    if (batch.stopped) {
      VIX_ASSIGN_OR_RETURN(*response.mutable_job(), CancelJob(call, response.job().id()));
    }
  }
  if (response.has_job()) VIX_RETURN_IF_ERROR(call.backend.ledger.index().Sync());
  call.backend.metrics.Submitted(std::chrono::steady_clock::now() - start);
  return response;
}

absl::StatusOr<v1::Job> GetJob(const ApiCall& call, const std::string& id) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kClient));
  VIX_ASSIGN_OR_RETURN(v1::Job job, call.backend.scheduler.Get(id));
  if (!call.caller.Sees(job.client())) return NoSuchJob(id);
  if (job.has_outcome()) VIX_RETURN_IF_ERROR(call.backend.ledger.index().Sync());
  return job;
}

absl::Status WatchJob(const ApiCall& call, const std::string& id, absl::FunctionRef<void(const v1::Job&)> send) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kClient));
  absl::Status status;
  const auto pass_on = [&](const v1::Job& job) {
    if (!call.caller.Sees(job.client())) status = NoSuchJob(id);
    if (status.ok() && job.has_outcome()) status = call.backend.ledger.index().Sync();
    if (status.ok()) send(job);
  };
  const absl::Status watched = call.backend.scheduler.Watch(id, pass_on, [&] { return status.ok() && call.waits(); });
  status.Update(watched);
  return status;
}

absl::StatusOr<v1::ListJobsResponse> ListJobs(const ApiCall& call, const v1::ListJobsRequest& request) {
  return ListJobsBut(call, request, "");
}

absl::StatusOr<v1::ListJobsResponse> ListJobsBut(const ApiCall& call, const v1::ListJobsRequest& request,
                                                 const std::string& label) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kClient));
  VIX_ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  VIX_ASSIGN_OR_RETURN(JobFilter filter, FilterOf(call.caller, request));
  if (!label.empty()) filter.not_label = label;
  VIX_ASSIGN_OR_RETURN(const std::vector<JobRow> rows,
                       request.state() == v1::JOB_STATE_RUNNING
                           ? RunningRows(call.backend, filter)
                           : call.backend.ledger.index().Lock().jobs().Newest(filter, size + 1));
  v1::ListJobsResponse page;
  std::vector<v1::Job> jobs;
  size_t bytes = 0;
  for (const JobRow& row : rows) {
    if (std::ssize(jobs) == size || bytes > kFullPageBytes) {
      page.set_next_page_token(absl::StrCat(row.number + 1));
      break;
    }
    Abridge(jobs.emplace_back(ToJob(row)));
    bytes += jobs.back().ByteSizeLong();
  }
  call.backend.scheduler.AddLiveState(jobs);
  for (v1::Job& job : jobs) {
    if (request.state() == v1::JOB_STATE_UNSPECIFIED || job.state() == request.state())
      *page.add_jobs() = std::move(job);
  }
  VIX_RETURN_IF_ERROR(call.backend.ledger.index().Sync());
  return page;
}

absl::StatusOr<v1::Job> CancelJob(const ApiCall& call, const std::string& id) {
  VIX_RETURN_IF_ERROR(GetJob(call, id).status());
  VIX_RETURN_IF_ERROR(call.backend.scheduler.Cancel({&id, 1}));
  return GetJob(call, id);
}

absl::StatusOr<v1::Freed> DeleteJob(const ApiCall& call, const std::string& id) {
  VIX_RETURN_IF_ERROR(CancelJob(call, id).status());
  VIX_ASSIGN_OR_RETURN(v1::Freed freed, call.backend.cache.DeleteJob(id));
  VIX_RETURN_IF_ERROR(call.backend.ledger.index().Sync());
  LogInfo("job deleted", {{"job", id}, {"by", call.caller.name}, {"blobs", freed.blobs()}});
  return freed;
}

absl::StatusOr<v1::Log> GetLog(const ApiCall& call, const std::string& id) {
  VIX_ASSIGN_OR_RETURN(const v1::Job job, GetJob(call, id));
  VIX_ASSIGN_OR_RETURN(std::vector<JobEvent> events, call.backend.ledger.index().Lock().jobs().Events(id));
  v1::Log log;
  const auto add = [&](const google::protobuf::Timestamp& time, const std::string& text) {
    v1::Log::Entry& entry = *log.add_entries();
    *entry.mutable_time() = time;
    entry.set_text(text);
  };
  add(job.create_time(), absl::StrCat("Accepted from ", job.client(), ".",
                                      job.cache_miss().empty() ? "" : " It missed the cache. ", job.cache_miss()));
  for (JobEvent& event : events) {
    RestoreNames(job.request(), event.text);
    add(TimeUtil::MicrosecondsToTimestamp(event.time_us), event.text);
  }
  if (job.has_outcome()) add(job.has_end_time() ? job.end_time() : TimeUtil::GetCurrentTime(), LastWords(job));
  return log;
}

}  // namespace vix::api

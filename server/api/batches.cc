#include "server/api/batches.h"

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "server/access/gate.h"
#include "server/api/jobs.h"
#include "server/job_rows.h"

namespace vix::api {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kLongestName = 4096;
// So many jobs are dealt with under one hold of a lock.
constexpr int kStep = 200;
constexpr size_t kFullNewsBytes = size_t{1} << 20;
constexpr size_t kMostRunningShown = 16;
// Looking for news at intervals lets one message carry many ends.
constexpr std::chrono::milliseconds kEndCheckInterval(10);
constexpr std::chrono::milliseconds kProgressInterval(200);

v1::Batch ToBatch(const BatchRow& row, int64_t running) {
  v1::Batch batch;
  batch.set_id(row.id);
  batch.set_name(row.name);
  batch.set_client(row.client);
  *batch.mutable_create_time() = google::protobuf::util::TimeUtil::MillisecondsToTimestamp(row.created_ms);
  batch.set_size(row.size);
  batch.set_running(std::min(running, row.unfinished));
  batch.set_queued(row.unfinished - batch.running());
  batch.set_succeeded(row.succeeded);
  batch.set_failed(row.failed);
  batch.set_cancelled(row.cancelled);
  batch.set_cached(row.cached);
  batch.set_stopped(row.stopped);
  return batch;
}

v1::Batch WithRunning(const Backend& backend, const BatchRow& row) {
  return ToBatch(row, row.unfinished == 0 ? 0 : std::ssize(backend.scheduler.RunningJobs(row.id)));
}

absl::Status SetStopped(const ApiCall& call, const std::string& id, bool stopped) {
  VIX_RETURN_IF_ERROR(FindBatch(call, id).status());
  const Index::Tables tables = call.backend.ledger.index().Lock();
  return tables.Transact(Index::Need::kVital, [&] { return tables.batches().SetStopped(id, stopped); });
}

// Calls `act` with the ids of the batch's jobs that `wanted` picks, some at a time, oldest first.
absl::Status ForJobs(const Backend& backend, const std::string& batch, absl::FunctionRef<bool(JobEnding)> wanted,
                     absl::FunctionRef<absl::Status(const std::vector<std::string>&)> act) {
  for (int64_t after = 0;;) {
    VIX_ASSIGN_OR_RETURN(const std::vector<JobRow> rows,
                         backend.ledger.index().Lock().jobs().OfBatchAfter(batch, after, kStep));
    if (rows.empty()) return absl::OkStatus();
    after = rows.back().number;
    std::vector<std::string> ids;
    for (const JobRow& row : rows) {
      if (wanted(row.ending)) ids.push_back(row.id);
    }
    VIX_RETURN_IF_ERROR(act(ids));
  }
}

void AddRunning(const Backend& backend, const BatchRow& batch, v1::BatchNews& news) {
  const std::vector<std::string> running = backend.scheduler.RunningJobs(batch.id);
  *news.mutable_batch() = ToBatch(batch, std::ssize(running));
  for (const std::string& id : std::span(running).first(std::min(running.size(), kMostRunningShown))) {
    absl::StatusOr<v1::Job> job = backend.scheduler.Get(id);
    if (job.ok() && job->state() == v1::JOB_STATE_RUNNING) Abridge(*news.add_running() = *std::move(job));
  }
  if (running.empty() && batch.unfinished > 0) news.set_waiting(backend.scheduler.WhyJobsWait());
}

// The counts are read first, so each job that they call ended is in this news, or in earlier news, or `more` is set.
absl::StatusOr<v1::BatchNews> NewsSince(const ApiCall& call, const std::string& id, int64_t cursor) {
  Index& index = call.backend.ledger.index();
  VIX_ASSIGN_OR_RETURN(const BatchRow batch, FindBatch(call, id));
  VIX_ASSIGN_OR_RETURN(const std::vector<JobRow> rows, index.Lock().jobs().EndedInBatchAfter(id, cursor, kStep + 1));
  v1::BatchNews news;
  news.set_cursor(cursor);
  std::vector<v1::Job> ended;
  size_t bytes = 0;
  for (const JobRow& row : rows) {
    bytes += row.request.size() + row.outcome.size();
    news.set_more(ended.size() == kStep || (!ended.empty() && bytes > kFullNewsBytes));
    if (news.more()) break;
    ended.push_back(ToJob(row));
    news.set_cursor(row.ended_us);
  }
  call.backend.scheduler.AddLiveState(ended);
  for (v1::Job& job : ended) *news.add_ended() = std::move(job);
  if (!ended.empty()) VIX_RETURN_IF_ERROR(index.Sync());
  AddRunning(call.backend, batch, news);
  return news;
}

}  // namespace

absl::StatusOr<BatchRow> FindBatch(const ApiCall& call, const std::string& id) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kClient));
  VIX_ASSIGN_OR_RETURN(std::optional<BatchRow> batch, call.backend.ledger.index().Lock().batches().Find(id));
  if (batch && call.caller.Sees(batch->client)) return *std::move(batch);
  return absl::NotFoundError(absl::StrCat("There is no batch '", id.substr(0, 64), "'."));
}

absl::StatusOr<v1::Batch> CreateBatch(const ApiCall& call, const v1::CreateBatchRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kClient));
  if (request.name().size() > kLongestName || request.size() < 0) {
    return absl::InvalidArgumentError("A batch has a name of up to 4,096 bytes, and a size of 0 or more.");
  }
  VIX_ASSIGN_OR_RETURN(const std::string id, ChooseId(request.id()));
  const BatchRow row = {.id = id,
                        .client = call.caller.name,
                        .name = request.name(),
                        .created_ms = NowUs() / 1000,
                        .size = request.size()};
  {
    const Index::Tables tables = call.backend.ledger.index().Lock();
    VIX_RETURN_IF_ERROR(tables.Transact(Index::Need::kOrdinary, [&] { return tables.batches().Add(row); }));
  }
  absl::StatusOr<v1::Batch> batch = GetBatch(call, id);
  if (!absl::IsNotFound(batch.status()) && (!batch.ok() || batch->name() == request.name())) return batch;
  return absl::AlreadyExistsError(absl::StrCat("Another batch has the id '", id, "'."));
}

absl::StatusOr<v1::Batch> GetBatch(const ApiCall& call, const std::string& id) {
  VIX_ASSIGN_OR_RETURN(const BatchRow row, FindBatch(call, id));
  VIX_RETURN_IF_ERROR(call.backend.ledger.index().Sync());
  return WithRunning(call.backend, row);
}

absl::Status WatchBatch(const ApiCall& call, const v1::WatchBatchRequest& request,
                        absl::FunctionRef<void(const v1::BatchNews&)> send) {
  const Index& index = call.backend.ledger.index();
  std::string last_standing;
  for (int64_t cursor = request.cursor(); call.waits();) {
    const int64_t commits = index.commits();
    VIX_ASSIGN_OR_RETURN(v1::BatchNews news, NewsSince(call, request.id(), cursor));
    cursor = news.cursor();
    const bool has_ends = !news.ended().empty();
    if (has_ends) send(news);
    news.clear_ended();
    if (std::string standing = news.SerializeAsString(); standing != last_standing) {
      if (!has_ends) send(news);
      last_standing = std::move(standing);
    }
    for (const auto due = Clock::now() + kProgressInterval; !news.more() && Clock::now() < due;) {
      std::this_thread::sleep_for(kEndCheckInterval);
      if (index.commits() != commits) break;
    }
  }
  return absl::UnavailableError("The call was cut off.");
}

absl::StatusOr<v1::ListBatchesResponse> ListBatches(const ApiCall& call, const v1::ListBatchesRequest& request) {
  VIX_RETURN_IF_ERROR(Require(call.caller, Role::kClient));
  VIX_ASSIGN_OR_RETURN(const int limit, PageSize(request.limit()));
  const auto client = call.caller.SeesAll() ? std::nullopt : std::optional(call.caller.name);
  VIX_ASSIGN_OR_RETURN(const std::vector<BatchRow> rows,
                       call.backend.ledger.index().Lock().batches().Newest(client, limit));
  v1::ListBatchesResponse list;
  for (const BatchRow& row : rows) *list.add_batches() = WithRunning(call.backend, row);
  return list;
}

absl::StatusOr<v1::Batch> CancelBatch(const ApiCall& call, const std::string& id) {
  VIX_RETURN_IF_ERROR(SetStopped(call, id, true));
  Scheduler& scheduler = call.backend.scheduler;
  // The running ones go last, or their workers would start on the rest.
  const std::vector<std::string> running = scheduler.RunningJobs(id);
  VIX_RETURN_IF_ERROR(ForJobs(
      call.backend, id, [](JobEnding ending) { return ending == JobEnding::kNone; },
      [&](std::vector<std::string> ids) {
        std::erase_if(ids, [&](const std::string& each) { return std::ranges::binary_search(running, each); });
        return scheduler.Cancel(ids);
      }));
  VIX_RETURN_IF_ERROR(scheduler.Cancel(running));
  return GetBatch(call, id);
}

absl::StatusOr<v1::Batch> RetryBatch(const ApiCall& call, const std::string& id) {
  VIX_RETURN_IF_ERROR(SetStopped(call, id, false));
  const auto has_error = [](const v1::Job& job) { return job.outcome().has_error(); };
  const absl::Status done = ForJobs(
      call.backend, id,
      [](JobEnding ending) { return ending == JobEnding::kFailed || ending == JobEnding::kCancelled; },
      [&](const std::vector<std::string>& ids) {
        for (const std::string& job : ids) {
          const absl::Status reopened = call.backend.scheduler.Reopen(job, "Its batch was retried.", has_error);
          if (!absl::IsNotFound(reopened)) VIX_RETURN_IF_ERROR(reopened);
        }
        return absl::OkStatus();
      });
  VIX_RETURN_IF_ERROR(done);
  return GetBatch(call, id);
}

}  // namespace vix::api

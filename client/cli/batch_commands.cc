#include "client/cli/batch_commands.h"

#include <algorithm>
#include <limits>
#include <thread>

#include "absl/strings/str_cat.h"
#include "client/batch/manifest.h"
#include "client/batch/record.h"
#include "client/cli/job_commands.h"
#include "client/submission.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"

namespace vix {
namespace {

// How long a watcher waits for the rest of a batch's jobs, which may never be sent. A sender that finds the queue full
// calls again sooner than this.
constexpr std::chrono::seconds kPatienceWithSender(5);

std::filesystem::path RecordsOf(const PrivateServer& server) { return server.home() / "batches"; }

absl::Status Remember(const BatchWork& work) {
  VIX_ASSIGN_OR_RETURN(const PrivateServer server, PrivateServer::FromEnvironment());
  VIX_RETURN_IF_ERROR(server.MakeHome());
  return WriteBatchRecord(RecordsOf(server), work.id, {work.jobs, work.roots});
}

absl::StatusOr<BatchWork> Recall(const std::string& id) {
  VIX_ASSIGN_OR_RETURN(const PrivateServer server, PrivateServer::FromEnvironment());
  VIX_ASSIGN_OR_RETURN(BatchRecord record, ReadBatchRecord(RecordsOf(server), id));
  return BatchWork{.id = id, .mode = BatchMode::kCollect, .jobs = std::move(record.jobs), .roots = record.roots};
}

absl::StatusOr<ExitCode> Collect(Session& session, const BatchWork& work, const v1::Batch& batch) {
  BatchSummary summary(session, work);
  summary.Begin(batch);
  VIX_RETURN_IF_ERROR(RunBatch(work, session.connection, session.replacements, session.terminal, summary));
  summary.Print();
  return summary.Verdict();
}

bool IsBusy(const v1::Batch& batch) { return batch.queued() + batch.running() > 0; }

}  // namespace

BatchWork WorkOf(const Invocation& invocation, std::vector<PlannedJob> jobs) {
  return {.id = RandomId(),
          .mode = invocation.detach ? BatchMode::kDetach : BatchMode::kRun,
          .jobs = std::move(jobs),
          .roots = invocation.roots};
}

absl::Status LaunchBatch(Session& session, const BatchWork& work, const std::string& name, BatchDisplay& display) {
  VIX_RETURN_IF_ERROR(session.connection.RequireOwnBuild());
  if (const absl::Status recorded = session.invocation.watch ? absl::OkStatus() : Remember(work); !recorded.ok()) {
    const std::string message = absl::StrCat("`batch fetch` could not find this batch's outputs. ", recorded.message());
    if (work.mode == BatchMode::kDetach) return Failure(v1::ERROR_CODE_CANNOT_WRITE, message);
    session.terminal.Note("warning: " + message);
  }
  v1::CreateBatchRequest request;
  request.set_id(work.id);
  request.set_name(LabelFor(name));
  request.set_size(std::ssize(work.jobs));
  VIX_ASSIGN_OR_RETURN(const v1::Batch batch, session.Ask(&Channel::CreateBatch, request));
  session.interruption.OwnBatch(work.id);
  display.Begin(batch);
  if (session.invocation.verb == Verb::kBatch)
    session.terminal.Note(absl::StrCat("Batch ", work.id, " has ", Counted(batch.size(), "job"), "."));
  absl::Status ran = RunBatch(work, session.connection, session.replacements, session.terminal, display);
  session.interruption.OwnBatch("");
  session.terminal.ClearProgress();
  return ran;
}

absl::StatusOr<ExitCode> RunManifest(Session& session) {
  const Invocation& invocation = session.invocation;
  const ManifestOptions options = {.settings = invocation.settings,
                                   .roots = invocation.roots,
                                   .run = invocation.request.run(),
                                   .priority = invocation.priority};
  VIX_ASSIGN_OR_RETURN(std::vector<PlannedJob> jobs, ReadManifest(invocation.manifest, options));
  const BatchWork work = WorkOf(invocation, std::move(jobs));
  BatchSummary summary(session, work);
  VIX_RETURN_IF_ERROR(LaunchBatch(session, work, invocation.manifest, summary));
  summary.Print();
  return summary.Verdict();
}

absl::StatusOr<ExitCode> AwaitBatch(Session& session) {
  const std::string& id = session.invocation.id;
  v1::Batch batch;
  const auto see = [&](const v1::BatchNews& news) {
    ShowBatchProgress(session.terminal, batch = news.batch(), news);
    return IsBusy(batch);
  };
  for (int64_t absent = -1; absent != AbsentFrom(batch) || IsBusy(batch);) {
    VIX_RETURN_IF_ERROR(FollowBatch(session.connection, id, see));
    absent = AbsentFrom(batch);
    if (absent == 0 || batch.stopped()) break;
    std::this_thread::sleep_for(kPatienceWithSender);
    VIX_ASSIGN_OR_RETURN(batch, session.Ask(&Channel::GetBatch, id));
  }
  VIX_RETURN_IF_ERROR(ShowBatch(session, batch).status());
  return StateName(batch) == "succeeded" ? kDone : kFailed;
}

absl::StatusOr<ExitCode> CollectBatch(Session& session) {
  VIX_ASSIGN_OR_RETURN(const v1::Batch batch, session.Ask(&Channel::GetBatch, session.invocation.id));
  VIX_ASSIGN_OR_RETURN(const BatchWork work, Recall(session.invocation.id));
  return Collect(session, work, batch);
}

absl::StatusOr<ExitCode> RunFailedAgain(Session& session) {
  VIX_ASSIGN_OR_RETURN(const v1::Batch batch, session.Ask(&Channel::RetryBatch, session.invocation.id));
  if (session.invocation.detach) return ShowBatch(session, batch);
  absl::StatusOr<BatchWork> work = Recall(session.invocation.id);
  if (work.ok()) {
    work->is_retry = true;
    return Collect(session, *work, batch);
  }
  session.terminal.Note(absl::StrCat("warning: No result will be written. ", work.status().message()));
  return AwaitBatch(session);
}

absl::StatusOr<ExitCode> DeleteBatch(Session& session) {
  VIX_RETURN_IF_ERROR(session.Ask(&Channel::CancelBatch, session.invocation.id).status());
  v1::ListJobsRequest request;
  request.set_batch_id(session.invocation.id);
  VIX_ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs,
                       GatherJobs(session, request, std::numeric_limits<int64_t>::max()));
  std::vector<std::string> ids(jobs.size());
  std::ranges::transform(jobs, ids.begin(), &v1::Job::id);
  return DeleteJobs(session, ids);
}

absl::StatusOr<ExitCode> ShowBatch(Session& session, const absl::StatusOr<v1::Batch>& batch) {
  VIX_RETURN_IF_ERROR(batch.status());
  const bool all = session.invocation.json;
  v1::ListJobsRequest request;
  request.set_batch_id(batch->id());
  if (!all) request.set_state(v1::JOB_STATE_FAILED);
  VIX_ASSIGN_OR_RETURN(std::vector<v1::Job> jobs, GatherJobs(session, request, std::numeric_limits<int64_t>::max()));
  if (!all && batch->queued() > 0) {
    // One is enough to say why they wait.
    request.set_state(v1::JOB_STATE_QUEUED);
    VIX_ASSIGN_OR_RETURN(const std::vector<v1::Job> queued, GatherJobs(session, request, 1));
    jobs.insert(jobs.end(), queued.begin(), queued.end());
  }
  std::ranges::reverse(jobs);
  session.report.Batch(*batch, jobs);
  return kDone;
}

}  // namespace vix

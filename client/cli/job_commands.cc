#include "client/cli/job_commands.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/fetch.h"
#include "client/submission.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "proto/files.h"

namespace vix {
namespace {

constexpr int64_t kLargestPage = 1000;

ExitCode Verdict(const v1::Job& job) { return job.outcome().has_error() ? kFailed : kDone; }

absl::StatusOr<ExitCode> Deliver(Session& session, const Outputs& outputs) {
  VIX_ASSIGN_OR_RETURN(const std::vector<OutputFile> written,
                       Fetch(session.connection, session.job, outputs, session.replacements.front(), session.terminal));
  session.report.Ended(session.job, written);
  return Verdict(session.job);
}

}  // namespace

absl::StatusOr<ExitCode> SubmitModel(Session& session) {
  const Invocation& invocation = session.invocation;
  v1::JobRequest request = *session.job.mutable_request() = invocation.request;
  Outputs outputs = invocation.outputs;
  VIX_RETURN_IF_ERROR(ApplySettingsFiles(invocation.settings, invocation.roots, request, outputs));
  *session.job.mutable_request() = request;
  VIX_RETURN_IF_ERROR(CheckOutputs(outputs, {request.formats().begin(), request.formats().end()}));

  InputFiles files;
  const Filing filing = {.priority = invocation.priority.value_or(0), .label = LabelFor(outputs.models.front())};
  VIX_ASSIGN_OR_RETURN(Submission submission, Submission::Prepare(std::move(request), invocation.roots, filing, files));
  VIX_RETURN_IF_ERROR(session.connection.RequireOwnBuild());
  session.interruption.OwnJob(submission.id());
  VIX_ASSIGN_OR_RETURN(session.job, submission.Send(session.connection, session.terminal));
  outputs.inputs.insert(outputs.inputs.end(), submission.paths().begin(), submission.paths().end());
  if (!invocation.detach) return Deliver(session, outputs);
  session.report.Detached(session.job);
  return Verdict(session.job);
}

absl::StatusOr<ExitCode> FetchEarlierJob(Session& session) {
  VIX_ASSIGN_OR_RETURN(session.job, session.Ask(&Channel::GetJob, session.invocation.id));
  const auto& formats = session.job.request().formats();
  Outputs outputs = session.invocation.outputs;
  outputs.inputs = FindInputs(outputs, session.job.request());
  for (const std::filesystem::path& model : outputs.models) {
    if (WritesFolder(formats) || std::ranges::count(formats, ExtensionOf(model)) > 0) continue;
    return absl::InvalidArgumentError(absl::StrCat("Can't write ", model.native(), ": the job was submitted for .",
                                                   absl::StrJoin(formats, " and ."), " only."));
  }
  VIX_RETURN_IF_ERROR(CheckOutputs(outputs, {formats.begin(), formats.end()}));
  return Deliver(session, outputs);
}

absl::StatusOr<ExitCode> AwaitJob(Session& session) {
  session.job.set_id(session.invocation.id);
  VIX_RETURN_IF_ERROR(Await(session.connection, session.job, session.terminal));
  session.report.Ended(session.job, {});
  return Verdict(session.job);
}

absl::StatusOr<ExitCode> ShowJobs(Session& session) {
  v1::ListJobsRequest request;
  request.set_batch_id(session.invocation.id);
  request.set_state(session.invocation.state);
  // A mistyped id must not look like an empty batch.
  if (!request.batch_id().empty()) VIX_RETURN_IF_ERROR(session.Ask(&Channel::GetBatch, request.batch_id()).status());
  VIX_ASSIGN_OR_RETURN(const std::vector<v1::Job> jobs, GatherJobs(session, request, session.invocation.limit));
  session.report.Jobs(jobs);
  return kDone;
}

absl::StatusOr<ExitCode> DeleteJobs(Session& session, const std::vector<std::string>& ids) {
  Deletion deletion;
  for (const std::string& id : ids) {
    const absl::StatusOr<v1::Freed> freed = session.Ask(&Channel::DeleteJob, id);
    if (absl::IsNotFound(freed.status())) {
      deletion.failures.emplace_back(id, ToError(freed.status()));
      continue;
    }
    VIX_RETURN_IF_ERROR(freed.status());
    deletion.ids.push_back(id);
    deletion.freed.set_blobs(deletion.freed.blobs() + freed->blobs());
    deletion.freed.set_bytes(deletion.freed.bytes() + freed->bytes());
  }
  session.report.Deleted(deletion);
  return deletion.failures.empty() ? kDone : kFailed;
}

absl::StatusOr<std::vector<v1::Job>> GatherJobs(Session& session, v1::ListJobsRequest request, int64_t limit) {
  std::vector<v1::Job> jobs;
  do {
    request.set_page_size(static_cast<int>(std::min(kLargestPage, limit - std::ssize(jobs))));
    VIX_ASSIGN_OR_RETURN(const v1::ListJobsResponse page, session.Ask(&Channel::ListJobs, request));
    jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty() && std::ssize(jobs) < limit);
  return jobs;
}

}  // namespace vix

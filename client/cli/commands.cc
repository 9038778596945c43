#include "client/cli/commands.h"

#include <algorithm>
#include <iostream>

#include "client/cli/batch_commands.h"
#include "client/cli/folder.h"
#include "client/cli/job_commands.h"
#include "client/cli/ui.h"
#include "client/dial.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"

namespace vix {
namespace {

// For a command that is one question and its answer.
template <typename Answer, typename Shown>
absl::StatusOr<ExitCode> Tell(Session& session, void (Report::*show)(Shown), const absl::StatusOr<Answer>& answer) {
  VIX_RETURN_IF_ERROR(answer.status());
  (session.report.*show)(*answer);
  return kDone;
}

absl::StatusOr<ExitCode> ShowBatches(Session& session) {
  v1::ListBatchesRequest request;
  request.set_limit(session.invocation.limit);
  return Tell(session, &Report::Batches, session.Ask(&Channel::ListBatches, request));
}

absl::StatusOr<ExitCode> ShowWorkers(Session& session, const absl::StatusOr<v1::ListWorkersResponse>& list) {
  VIX_RETURN_IF_ERROR(list.status());
  VIX_ASSIGN_OR_RETURN(const v1::Queue queue, session.Ask(&Channel::GetQueue));
  session.report.Workers(*list, queue);
  return kDone;
}

absl::StatusOr<ExitCode> DrainWorkers(Session& session) {
  v1::DrainWorkersRequest request;
  request.set_name(session.invocation.id);
  request.set_resume(session.invocation.verb == Verb::kResumeWorkers);
  return ShowWorkers(session, session.Ask(&Channel::DrainWorkers, request));
}

absl::StatusOr<ExitCode> VerifyCache(Session& session) {
  session.terminal.Step("verifying");
  VIX_ASSIGN_OR_RETURN(const v1::Verification verification, session.Ask(&Channel::VerifyCache));
  session.report.Verified(verification);
  return verification.lost_blobs() == 0 && verification.index_faults().empty() ? kDone : kFailed;
}

absl::StatusOr<ExitCode> Dispatch(Session& session) {
  const Invocation& invocation = session.invocation;
  const std::string& id = invocation.id;
  switch (invocation.verb) {
    case Verb::kSubmit:
      return SubmitModel(session);
    case Verb::kSubmitMany:
      return SubmitMany(session);
    case Verb::kJobs:
      return ShowJobs(session);
    case Verb::kStatus:
      return Tell(session, &Report::Status, session.Ask(&Channel::GetJob, id));
    case Verb::kWatch:
      return AwaitJob(session);
    case Verb::kFetch:
      return FetchEarlierJob(session);
    case Verb::kCancel:
      return Tell(session, &Report::Status, session.Ask(&Channel::CancelJob, id));
    case Verb::kLogs:
      return Tell(session, &Report::Log, session.Ask(&Channel::GetLog, id));
    case Verb::kDelete:
      return DeleteJobs(session, invocation.words);
    case Verb::kBatch:
      return RunManifest(session);
    case Verb::kBatchList:
      return ShowBatches(session);
    case Verb::kBatchStatus:
      return ShowBatch(session, session.Ask(&Channel::GetBatch, id));
    case Verb::kBatchWatch:
      return AwaitBatch(session);
    case Verb::kBatchFetch:
      return CollectBatch(session);
    case Verb::kBatchCancel:
      return ShowBatch(session, session.Ask(&Channel::CancelBatch, id));
    case Verb::kBatchRetry:
      return RunFailedAgain(session);
    case Verb::kBatchDelete:
      return DeleteBatch(session);
    case Verb::kWorkers:
      return ShowWorkers(session, session.Ask(&Channel::ListWorkers));
    case Verb::kDrainWorkers:
    case Verb::kResumeWorkers:
      return DrainWorkers(session);
    case Verb::kQueue:
      return Tell(session, &Report::Queue, session.Ask(&Channel::GetQueue));
    case Verb::kPause:
    case Verb::kResume:
      return Tell(session, &Report::Queue, session.Ask(&Channel::PauseQueue, invocation.verb == Verb::kPause));
    case Verb::kShutdown:
      return Tell(session, &Report::Stopped, session.connection.Shutdown(invocation.drain));
    case Verb::kCacheStats:
      return Tell(session, &Report::Cache, session.Ask(&Channel::GetCache));
    case Verb::kCacheVerify:
      return VerifyCache(session);
    case Verb::kCachePrune:
      return Tell(session, &Report::Pruned, session.Ask(&Channel::PruneCache, invocation.prune));
    case Verb::kUi:
      return OpenPage(session);
    case Verb::kPrint:
      break;
  }
  return absl::InternalError("That is not a command.");
}

absl::StatusOr<ExitCode> Run(const absl::StatusOr<Invocation>& invocation, Terminal& terminal, Report& report,
                             v1::Job& job) {
  VIX_RETURN_IF_ERROR(invocation.status());
  if (invocation->verb == Verb::kPrint) {
    std::cout << invocation->text << std::flush;
    return kDone;
  }
  VIX_ASSIGN_OR_RETURN(const std::unique_ptr<Connection> connection,
                       Dial(invocation->server, invocation->token_file, invocation->authority_file, terminal));
  Session session = {*invocation, *connection, terminal, report, job};
  return Dispatch(session);
}

}  // namespace

int RunCommandLine(const std::vector<std::string>& arguments) {
  const absl::StatusOr<Invocation> invocation = ParseArguments(arguments);
  const bool json = invocation.ok() ? invocation->json : std::ranges::count(arguments, "--json") > 0;
  Terminal terminal;
  const bool many = invocation.ok() && invocation->verb == Verb::kSubmitMany;
  const std::unique_ptr<Report> report = json ? JsonReport(terminal, many) : TextReport(terminal);

  v1::Job job;
  const absl::StatusOr<ExitCode> exit_code = Run(invocation, terminal, *report, job);
  if (exit_code.ok() && std::cout.good()) return *exit_code;
  // A script that could not be given the result must not take it for a success.
  if (exit_code.ok()) {
    NoteError(terminal, MakeError(v1::ERROR_CODE_CANNOT_WRITE, "Can't write to standard output."));
    return kFailed;
  }
  const v1::Error error = ToError(exit_code.status());
  report->Failed(error, job);
  return error.code() == v1::ERROR_CODE_BAD_REQUEST ? kWrongCall : kFailed;
}

}  // namespace vix

#include "client/cli/commands.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/arguments.h"
#include "client/cli/folder.h"
#include "client/cli/report.h"
#include "client/fetch.h"
#include "client/submission.h"
#include "kernel/base/status_macros.h"
#include "platform/signals.h"
#include "proto/errors.h"
#include "proto/files.h"

namespace vix {
namespace {

enum ExitCode : uint8_t { kDone = 0, kFailed = 1, kWrongCall = 2 };

absl::StatusOr<Connection> ConnectionFor(const Invocation& invocation, Observer& observer) {
  const char* variable = secure_getenv("VIX_SERVER");
  const std::string named = invocation.server.empty() && variable != nullptr ? variable : invocation.server;
  if (named.empty()) {
    VIX_ASSIGN_OR_RETURN(const PrivateServer server, PrivateServer::FromEnvironment());
    return Connection(server, observer);
  }
  VIX_ASSIGN_OR_RETURN(const Address address, Address::Parse(named));
  return Connection(address, observer);
}

// Carries out one invocation. A command returns an exit code once it has reported, and a failure if it has not.
class Command {
 public:
  Command(const Invocation& invocation, Connection connection, Terminal& terminal, Report& report, v1::Job& job)
      : invocation_(invocation), connection_(std::move(connection)), terminal_(terminal), report_(report), job_(job) {}

  absl::StatusOr<ExitCode> Run() {
    switch (invocation_.verb) {
      case Verb::kSubmit:
        return SubmitModel();
      case Verb::kSubmitFolder:
        return SubmitEach();
      case Verb::kJobs:
        return ListJobs();
      case Verb::kStatus:
        return Show(&Channel::GetJob);
      case Verb::kCancel:
        return Show(&Channel::CancelJob);
      case Verb::kWatch:
        return Watch();
      case Verb::kFetch:
        return FetchEarlierJob();
      case Verb::kWorkers:
        return ListWorkers();
      case Verb::kShutdown:
        return Shutdown();
      case Verb::kPrint:
        break;
    }
    return absl::InternalError("That is not a command.");
  }

 private:
  using JobCall = absl::StatusOr<v1::Job> (Channel::*)(const std::string& id);

  absl::StatusOr<ExitCode> SubmitModel() {
    Footprint unused;
    return Submit(invocation_.request, invocation_.outputs, unused);
  }

  absl::StatusOr<ExitCode> SubmitEach() {
    const auto submit = [&](v1::JobRequest request, Outputs outputs, Footprint& footprint) {
      // The server may have gone idle and left since the last change.
      if (invocation_.watch) connection_.HangUp();
      const absl::StatusOr<ExitCode> ended = Submit(std::move(request), std::move(outputs), footprint);
      CancelOnInterrupt("");
      const v1::Error error = ended.ok() ? job_.outcome().error() : ToError(ended.status());
      if (!ended.ok()) report_.Failed(error, job_);
      footprint.may_pass = error.retryable() || error.code() == v1::ERROR_CODE_CANNOT_WRITE;
      return ended.ok() && *ended == kDone;
    };
    VIX_ASSIGN_OR_RETURN(const bool all_succeeded, SubmitFolder(invocation_, terminal_, submit));
    return all_succeeded ? kDone : kFailed;
  }

  absl::StatusOr<ExitCode> Submit(v1::JobRequest request, Outputs outputs, Footprint& footprint) {
    job_.Clear();
    *job_.mutable_request() = request;
    for (const v1::File* file : NamedFiles(request)) outputs.inputs.emplace_back(file->name());
    const absl::Status applied = ApplySettingsFiles(invocation_.settings, invocation_.roots, request, outputs);
    footprint.files = outputs.inputs;
    VIX_RETURN_IF_ERROR(applied);
    *job_.mutable_request() = request;
    VIX_RETURN_IF_ERROR(CheckOutputs(outputs, {request.formats().begin(), request.formats().end()}));

    VIX_ASSIGN_OR_RETURN(Submission submission, Submission::Prepare(std::move(request), invocation_.roots));
    VIX_RETURN_IF_ERROR(connection_.RequireOwnBuild());
    CancelOnInterrupt(submission.id());
    absl::StatusOr<v1::Job> accepted = submission.Send(connection_, terminal_);
    for (const v1::Dependency& each : submission.request().dependencies()) footprint.references.push_back(each.name());
    VIX_ASSIGN_OR_RETURN(job_, std::move(accepted));
    outputs.inputs.insert(outputs.inputs.end(), submission.paths().begin(), submission.paths().end());
    if (!invocation_.detach) return Deliver(outputs);
    report_.Detached(job_);
    return Verdict();
  }

  absl::StatusOr<ExitCode> FetchEarlierJob() {
    VIX_RETURN_IF_ERROR(Ask(&Channel::GetJob));
    const auto& formats = job_.request().formats();
    Outputs outputs = invocation_.outputs;
    outputs.inputs = FindInputs(outputs, job_.request());
    for (const std::filesystem::path& model : outputs.models) {
      if (WritesFolder(formats) || std::ranges::count(formats, ExtensionOf(model)) > 0) continue;
      return absl::InvalidArgumentError(absl::StrCat("Can't write ", model.native(), ": the job was submitted for .",
                                                     absl::StrJoin(formats, " and ."), " only."));
    }
    VIX_RETURN_IF_ERROR(CheckOutputs(outputs, {formats.begin(), formats.end()}));
    return Deliver(outputs);
  }

  absl::StatusOr<ExitCode> Deliver(const Outputs& outputs) {
    VIX_ASSIGN_OR_RETURN(const std::vector<OutputFile> written,
                         Fetch(connection_, job_, outputs, replacement_, terminal_));
    report_.Ended(job_, written);
    return Verdict();
  }

  absl::StatusOr<ExitCode> Watch() {
    job_.set_id(invocation_.id);
    VIX_RETURN_IF_ERROR(Await(connection_, job_, terminal_));
    report_.Ended(job_, {});
    return Verdict();
  }

  absl::StatusOr<ExitCode> Show(JobCall call) {
    VIX_RETURN_IF_ERROR(Ask(call));
    report_.Status(job_);
    return kDone;
  }

  absl::StatusOr<ExitCode> ListJobs() {
    std::vector<v1::Job> jobs;
    v1::ListJobsRequest request;
    for (bool more = true; more;) {
      request.set_page_size(invocation_.limit - static_cast<int>(jobs.size()));
      VIX_ASSIGN_OR_RETURN(const v1::ListJobsResponse page,
                           connection_.Call([&](Channel& channel) { return channel.ListJobs(request); }));
      jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
      request.set_page_token(page.next_page_token());
      more = !page.next_page_token().empty() && std::ssize(jobs) < invocation_.limit;
    }
    report_.Jobs(jobs);
    return kDone;
  }

  absl::StatusOr<ExitCode> ListWorkers() {
    VIX_ASSIGN_OR_RETURN(const v1::ListWorkersResponse list,
                         connection_.Call([](Channel& channel) { return channel.ListWorkers(); }));
    report_.Workers(list);
    return kDone;
  }

  absl::StatusOr<ExitCode> Shutdown() {
    VIX_ASSIGN_OR_RETURN(const bool was_running, connection_.Shutdown(invocation_.drain));
    report_.Stopped(was_running);
    return kDone;
  }

  absl::Status Ask(JobCall call) {
    VIX_ASSIGN_OR_RETURN(job_, connection_.Call([&](Channel& channel) { return (channel.*call)(invocation_.id); }));
    return absl::OkStatus();
  }

  ExitCode Verdict() const { return job_.outcome().has_error() ? kFailed : kDone; }

  void CancelOnInterrupt(const std::string& id) {
    const std::lock_guard lock(mutex_);
    own_job_ = id;
  }

  // Ctrl-C means that the user no longer wants the job. SIGTERM may only mean that a script's time is up.
  void OnSignal(int signal) {
    const std::lock_guard lock(mutex_);
    const std::unique_lock no_half_written_files = replacement_.Abandon();
    terminal_.Close();
    if (signal == SIGINT && !own_job_.empty()) std::cerr << CancelOwnJob();
    if (invocation_.watch) std::_Exit(kDone);  // That is how watching ends.
    StopSignals::DieOf(signal);
  }

  // Returns what the user should be told.
  std::string CancelOwnJob() const {
    const absl::StatusOr<std::unique_ptr<Channel>> channel = Channel::Open(connection_.address());
    if (!channel.ok() || !(*channel)->GetServer().ok())
      return "No server answers, so job " + own_job_ + " may still run.\n";
    const absl::StatusOr<v1::Job> job = (*channel)->CancelJob(own_job_);
    return job.ok() && job->state() == v1::JOB_STATE_CANCELLED ? "Job " + own_job_ + " was cancelled.\n" : "";
  }

  const Invocation& invocation_;
  Connection connection_;
  Terminal& terminal_;
  Report& report_;
  v1::Job& job_;

  Replacement replacement_;
  std::mutex mutex_;  // Guards own_job_.
  std::string own_job_;
  StopSignals signals_{[this](int signal) { OnSignal(signal); }};
};

absl::StatusOr<ExitCode> Run(const absl::StatusOr<Invocation>& invocation, Terminal& terminal, Report& report,
                             v1::Job& job) {
  VIX_RETURN_IF_ERROR(invocation.status());
  if (invocation->verb == Verb::kPrint) {
    std::cout << invocation->text << std::flush;
    return kDone;
  }
  VIX_ASSIGN_OR_RETURN(Connection connection, ConnectionFor(*invocation, terminal));
  return Command(*invocation, std::move(connection), terminal, report, job).Run();
}

}  // namespace

int RunCommandLine(const std::vector<std::string>& arguments) {
  const absl::StatusOr<Invocation> invocation = ParseArguments(arguments);
  const bool json = invocation.ok() ? invocation->json : std::ranges::count(arguments, "--json") > 0;
  Terminal terminal;
  const bool many = invocation.ok() && invocation->verb == Verb::kSubmitFolder;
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

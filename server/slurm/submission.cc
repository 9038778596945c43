#include "server/slurm/submission.h"

#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/status_macros.h"
#include "platform/digest.h"
#include "platform/environment.h"
#include "platform/process.h"

namespace vix::slurm {
namespace {

// sbatch's flags that the server sets, or with which one call would not queue one worker that squeue lists.
constexpr std::array kReservedFlags = {"--array",     "--clusters", "--cpus-per-task", "--job-name", "--mem",
                                       "--nodes",     "--ntasks",   "--output",        "--requeue",  "--signal",
                                       "--test-only", "--time",     "--wait",          "--wrap"};

// Slurm may send a job's --signal this much too soon.
constexpr int kSignalSlackSeconds = 60;

template <typename... Words>
absl::Status Wrong(const Words&... words) {
  return absl::InvalidArgumentError(absl::StrCat(words...));
}

absl::Status CheckSbatchArgument(const std::string& argument) {
  const std::string flag = argument.substr(0, argument.find('='));
  if (!flag.starts_with("--") || flag.size() == 2) {
    return Wrong("--slurm-sbatch-arg takes one long flag at a time, such as --partition=render, not '", argument, "'.");
  }
  for (const char* reserved : kReservedFlags) {
    // sbatch takes abbreviations.
    if (absl::StartsWith(reserved, flag)) {
      return Wrong("--slurm-sbatch-arg can't give ", reserved, ": the server decides that for its workers.");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckOptions(const SlurmOptions& options) {
  for (const std::filesystem::path& path : {options.worker, options.token_file, options.authority_file, options.logs}) {
    if (!path.empty() && path.is_relative())
      return Wrong("'", path.native(), "' is for Slurm's nodes: give it from /.");
  }
  if (options.drain_seconds + kSignalSlackSeconds >= options.time_minutes * 60) {
    return Wrong("With --slurm-time ", options.time_minutes, " and --slurm-drain ", options.drain_seconds,
                 ", a worker would drain as soon as it starts. Give it more time, or less to drain.");
  }
  for (const std::string& argument : options.sbatch_arguments) VIX_RETURN_IF_ERROR(CheckSbatchArgument(argument));
  return absl::OkStatus();
}

absl::StatusOr<Address> AddressToDial(const SlurmOptions& options, const Home& home) {
  VIX_ASSIGN_OR_RETURN(Address address,
                       Address::Parse(options.server.empty() ? home.address.ToString() : options.server));
  if (address.host() == "0.0.0.0" || address.host() == "[::]") {
    return Wrong("Slurm's workers can't dial ", address.ToString(), ". Give --slurm-server HOST:PORT.");
  }
  if (home.has_tokens && !address.is_socket() && options.token_file.empty()) {
    return Wrong("Slurm's workers need a token. Give --slurm-token-file, with its path on the nodes.");
  }
  if (!address.IsLocal() && options.logs.empty()) {
    return Wrong("Slurm starts no worker whose log it can't write. Give --slurm-logs, a folder that the nodes have.");
  }
  return address;
}

std::string JobName(const std::filesystem::path& data) {
  return "vix-" + DigestOf(absl::StrCat(HostName(), ":", Resolved(data).native())).sha256.substr(0, 12);
}

// Within single quotes a shell reads nothing but the next one. sbatch refuses a script that holds "\r\n".
std::string Quoted(const std::string& word) {
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}, {"\r", "\r''"}}), "'");
}

std::string Script(const SlurmOptions& options, const Address& server) {
  // An eighth is left for the supervisor and a scan, so that a job meets Vix's limit before the kernel's.
  const int job_mebibytes = options.memory_mebibytes - options.memory_mebibytes / 8;
  std::vector<std::string> command = {options.worker.empty() ? SiblingProgram("vixworker") : options.worker};
  const auto add = [&](const char* flag, const absl::AlphaNum& value) {
    if (value.size() > 0) command.insert(command.end(), {flag, std::string(value.Piece())});
  };
  add("--server", server.ToString());
  add("--token-file", options.token_file.native());
  add("--ca", options.authority_file.native());
  add("--cores", options.cores);
  add("--memory-limit", job_mebibytes);
  add("--idle-exit", options.idle_seconds);
  add("--drain-timeout", options.drain_seconds);
  command.insert(command.end(), options.worker_arguments.begin(), options.worker_arguments.end());

  // With exec, the signal that Slurm sends to the script reaches the worker.
  std::string script = "#!/bin/sh\nexec";
  for (const std::string& word : command) absl::StrAppend(&script, " ", Quoted(word));
  return absl::StrCat(script, " --name \"", WorkerName("$SLURM_JOB_ID"), "\"\n");
}

}  // namespace

absl::StatusOr<Submission> PrepareSubmission(const SlurmOptions& options, const Home& home) {
  VIX_RETURN_IF_ERROR(CheckOptions(options));
  VIX_ASSIGN_OR_RETURN(const Address server, AddressToDial(options, home));
  const std::filesystem::path logs = options.logs.empty() ? Resolved(home.data) / "slurm" : options.logs;
  if (absl::StrContains(logs.native(), '\\')) {
    return Wrong("Slurm can't write to ", logs.native(), ", which has a backslash. Give another --slurm-logs.");
  }
  const std::string job_name = JobName(home.data);

  // The last of two flags counts.
  std::vector<std::string> arguments = options.sbatch_arguments;
  arguments.insert(
      arguments.end(),
      {"--parsable", "--job-name=" + job_name, "--nodes=1", "--ntasks=1", "--no-requeue", "--chdir=/",
       absl::StrCat("--cpus-per-task=", options.cores), absl::StrCat("--mem=", options.memory_mebibytes, "M"),
       absl::StrCat("--time=", options.time_minutes), absl::StrCat("--signal=B:TERM@", options.drain_seconds),
       absl::StrCat("--output=", absl::StrReplaceAll(logs.native(), {{"%", "%%"}}), "/", WorkerName("%j"), ".log")});
  return Submission{job_name, std::move(arguments), Script(options, server), logs};
}

std::string WorkerName(const std::string& id) { return "slurm-" + id; }

}  // namespace vix::slurm

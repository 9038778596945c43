#include "server/slurm/cluster.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "kernel/base/status_macros.h"

namespace vix::slurm {
namespace {

constexpr std::array kFinalStates = {"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                     "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
constexpr int64_t kMostOutput = int64_t{64} << 20;
constexpr int64_t kMostQuoted = 1000;
constexpr std::chrono::milliseconds kPause(5);

bool IsJobId(const std::string& text) { return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit); }

absl::StatusOr<std::filesystem::path> FindProgram(const char* name, const std::string& path) {
  for (const absl::string_view folder : absl::StrSplit(path, ':', absl::SkipEmpty())) {
    std::filesystem::path program = Resolved(std::string(folder)) / name;
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return absl::FailedPreconditionError(absl::StrCat("--slurm-workers needs ", name, ", which is not in PATH (", path,
                                                    "). On Debian, install slurm-client."));
}

// Starts a command without the variables that would make squeue hide a job or scancel spare one, nor the token that
// sbatch would copy into Slurm's records.
std::vector<std::string> InCleanEnvironment() {
  std::vector<std::string> command = {"/usr/bin/env", "-u", "VIX_TOKEN"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (variable.starts_with("SQUEUE_") || variable.starts_with("SCANCEL_")) {
      command.insert(command.end(), {"-u", std::string(variable.substr(0, variable.find('=')))});
    }
  }
  return command;
}

}  // namespace

bool Allocation::HasEnded() const { return std::ranges::find(kFinalStates, state) != kFinalStates.end(); }

absl::StatusOr<std::vector<Allocation>> ParseAllocations(const std::string& text) {
  std::vector<Allocation> allocations;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits('|', 4));
    for (std::string& field : fields) absl::StripAsciiWhitespace(&field);
    int64_t status = 0;
    if (fields.size() != 5 || !IsJobId(fields[0]) || !absl::SimpleAtoi(fields[2], &status)) {
      return absl::InternalError(absl::StrCat("squeue printed '", line.substr(0, kMostQuoted), "', which is no job."));
    }
    const int word = static_cast<int>(status);
    const Ending ending = WIFSIGNALED(word) ? Ending{.signal = WTERMSIG(word)} : Ending{.exit_code = WEXITSTATUS(word)};
    allocations.push_back({fields[0], fields[1], ending, fields[3], fields[4]});
  }
  std::ranges::sort(allocations, {}, [](const Allocation& job) { return std::pair(job.id.size(), job.id); });
  return allocations;
}

absl::StatusOr<Cluster> Cluster::Find(const std::string& path, std::chrono::milliseconds patience) {
  Cluster cluster;
  VIX_ASSIGN_OR_RETURN(cluster.sbatch_, FindProgram("sbatch", path));
  VIX_ASSIGN_OR_RETURN(cluster.squeue_, FindProgram("squeue", path));
  VIX_ASSIGN_OR_RETURN(cluster.scancel_, FindProgram("scancel", path));
  cluster.patience_ = patience;
  return cluster;
}

absl::StatusOr<std::vector<Allocation>> Cluster::List(const std::string& job_name, const std::stop_token& stop) const {
  const std::vector<std::string> arguments = {"--noheader",
                                              "--all",
                                              "--me",
                                              "--states=all",
                                              "--name=" + job_name,
                                              "--Format=JobID:|,State:|,exit_code:|,NodeList:|,Reason:"};
  VIX_ASSIGN_OR_RETURN(const std::string listed, Run(squeue_, arguments, "", stop));
  return ParseAllocations(listed);
}

absl::StatusOr<std::string> Cluster::Submit(const Submission& submission, const std::stop_token& stop) const {
  VIX_ASSIGN_OR_RETURN(const std::string printed, Run(sbatch_, submission.arguments, submission.script, stop));
  std::string id = printed.substr(0, printed.find_first_of(";\n"));  // It may be followed by ";CLUSTER".
  if (IsJobId(id)) return id;
  return absl::InternalError(absl::StrCat("sbatch printed '", printed.substr(0, kMostQuoted), "', which is no id."));
}

absl::Status Cluster::CancelPending(const std::vector<std::string>& ids, const std::stop_token& stop) const {
  if (ids.empty()) return absl::OkStatus();  // Or scancel would take all of the user's pending jobs.
  std::vector<std::string> arguments = {"--quiet", "--state=PENDING"};
  arguments.insert(arguments.end(), ids.begin(), ids.end());
  return Run(scancel_, arguments, "", stop).status();
}

absl::StatusOr<std::string> Cluster::Run(const std::filesystem::path& program,
                                         const std::vector<std::string>& arguments, const std::string& input,
                                         const std::stop_token& stop) const {
  const std::string name = program.filename();
  VIX_ASSIGN_OR_RETURN(const File in, File::InMemory(name + "'s input"));
  VIX_ASSIGN_OR_RETURN(const File out, File::InMemory(name + "'s output"));
  VIX_ASSIGN_OR_RETURN(const File errors, File::InMemory(name + "'s errors"));
  VIX_RETURN_IF_ERROR(in.Write(input));
  lseek(in.descriptor(), 0, SEEK_SET);

  std::vector<std::string> command = InCleanEnvironment();
  command.push_back(program);
  command.insert(command.end(), arguments.begin(), arguments.end());
  VIX_ASSIGN_OR_RETURN(Process process, Process::Start(command, {&in, &out, &errors}));
  const auto said = [&] {
    const std::string text(absl::StripAsciiWhitespace(errors.ReadTail(kMostQuoted).value_or("")));
    return text.empty() ? "." : ": " + text;
  };

  const auto give_up = std::chrono::steady_clock::now() + patience_;
  while (!process.Poll()) {
    if (stop.stop_requested()) return absl::CancelledError("The server is stopping.");
    if (std::chrono::steady_clock::now() > give_up) {
      return absl::DeadlineExceededError(
          absl::StrCat(name, " gave no answer in ", std::chrono::duration<double>(patience_).count(), " s", said()));
    }
    std::this_thread::sleep_for(kPause);
  }
  const Ending ending = process.Wait();
  if (ending.signal != 0 || ending.exit_code != 0) {
    return absl::UnavailableError(absl::StrCat(name, " ended with ", ending.Describe(), said()));
  }
  return out.ReadTail(kMostOutput);
}

}  // namespace vix::slurm

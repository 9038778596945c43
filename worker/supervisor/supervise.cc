#include "worker/supervisor/supervise.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <optional>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/process.h"
#include "proto/errors.h"
#include "worker/runner/descriptors.h"

namespace vix {
namespace {

// How often the limits are checked. A runner can overshoot its memory by what it touches in this time.
constexpr int kCheckIntervalMs = 10;
constexpr int64_t kLastWordsBytes = 500;

// Decodes the runner's events as their bytes arrive, so that a runner which hangs in mid-message can't hang us.
class EventReader {
 public:
  explicit EventReader(File pipe) : pipe_(std::move(pipe)) {}

  // Waits a moment for more. Returns false once the runner has closed the pipe.
  bool Receive() {
    pollfd ready = {.fd = pipe_.descriptor(), .events = POLLIN};
    if (poll(&ready, 1, kCheckIntervalMs) <= 0) return true;
    std::array<char, 16384> chunk = {};
    const ssize_t count = TEMP_FAILURE_RETRY(read(pipe_.descriptor(), chunk.data(), chunk.size()));
    if (count > 0) pending_.append(chunk.data(), count);
    return count > 0;
  }

  std::optional<v1::RunnerEvent> Next() {
    uint32_t size = 0;
    if (pending_.size() < sizeof size) return std::nullopt;
    std::memcpy(&size, pending_.data(), sizeof size);
    if (pending_.size() - sizeof size < size) return std::nullopt;
    v1::RunnerEvent event;
    if (!event.ParseFromString(pending_.substr(sizeof size, size))) event.Clear();
    pending_.erase(0, sizeof size + size);
    return event;
  }

 private:
  File pipe_;
  std::string pending_;
};

// What is known of a run so far, from which any failure is explained.
struct Run {
  std::string source_name;
  std::string stage = "start";
  int64_t peak_memory = 0;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  v1::Outcome Fail(v1::ErrorCode code, const std::string& what, const std::string& advice) const {
    v1::Outcome outcome = FailedOutcome(
        MakeError(code, absl::StrCat("The job on ", source_name, " ", what, " in the stage '", stage, "'. ", advice)));
    outcome.set_peak_memory_bytes(peak_memory);
    return outcome;
  }

  std::optional<v1::Outcome> Breach(const RunnerLimits& limits) const {
    if (peak_memory > limits.memory_bytes) {
      return Fail(v1::ERROR_CODE_MEMORY_LIMIT,
                  absl::StrCat("passed its memory limit of ", limits.memory_bytes >> 20, " MiB"),
                  "The limit is the lower of the job's and the worker's --memory-limit.");
    }
    if (std::chrono::steady_clock::now() - start > std::chrono::duration<double>(limits.seconds)) {
      return Fail(v1::ERROR_CODE_DEADLINE_EXCEEDED, absl::StrCat("passed its deadline of ", limits.seconds, " s"),
                  "A longer --deadline may let it finish.");
    }
    return std::nullopt;
  }

  v1::Outcome Death(const Ending& ending, const File& log) const {
    if (ending.signal == SIGKILL || ending.signal == SIGTERM) {
      return Fail(v1::ERROR_CODE_RUNNER_KILLED, "was killed by " + ending.Describe(),
                  "Either someone ended it, or the host ran out of memory.");
    }
    std::string last_words = log.ReadTail(kLastWordsBytes).value_or("");
    absl::StripAsciiWhitespace(&last_words);
    return Fail(v1::ERROR_CODE_RUNNER_CRASHED, "crashed with " + ending.Describe(),
                absl::StrCat(stage == "read" ? "The file may be damaged in a way that its reader missed."
                                             : "That is a fault in Vix.",
                             last_words.empty() ? "" : " It last said: ", last_words));
  }
};

struct Runner {
  Process process;
  EventReader events;
};

absl::StatusOr<Runner> StartRunner(const v1::RunnerInput& input, const RunnerFiles& files, const File& log) {
  VIX_ASSIGN_OR_RETURN(const File task, File::InMemory("the task"));
  VIX_RETURN_IF_ERROR(task.Write(input.SerializeAsString()));
  lseek(task.descriptor(), 0, SEEK_SET);

  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError("make", "a pipe");
  EventReader reader(File(ends[0], "the runner's pipe"));
  const File events(ends[1], "the runner's pipe");

  std::vector<const File*> handed(kRunnerFirstWhole);
  handed[kRunnerInput] = &task;
  handed[kRunnerStdout] = &log;
  handed[kRunnerStderr] = &log;
  handed[kRunnerBlobs] = &files.blobs;
  handed[kRunnerArtefacts] = &files.artefacts;
  handed[kRunnerEvents] = &events;
  for (const File& blob : files.whole) handed.push_back(&blob);
  VIX_ASSIGN_OR_RETURN(Process process, Process::Start({SiblingProgram("vixrunner")}, handed));

  // When the host runs out of memory, the runner should go and not the server. Not every host allows asking for that.
  const absl::StatusOr<File> score = File::Open(absl::StrCat("/proc/", process.pid(), "/oom_score_adj"), O_WRONLY);
  if (score.ok()) score->Write("1000").IgnoreError();
  return Runner{std::move(process), std::move(reader)};
}

}  // namespace

absl::StatusOr<v1::Outcome> Supervise(const v1::RunnerInput& input, const RunnerFiles& files,
                                      const RunnerLimits& limits, absl::FunctionRef<void(const v1::Progress&)> report,
                                      const std::stop_token& stop) {
  Run run = {.source_name = input.task().request().source().name()};
  VIX_ASSIGN_OR_RETURN(const File log, File::InMemory("the runner's log"));
  VIX_ASSIGN_OR_RETURN(Runner runner, StartRunner(input, files, log));

  while (!stop.stop_requested()) {
    const bool open = runner.events.Receive();
    std::optional<v1::Progress> progress;
    std::optional<v1::Outcome> outcome;
    while (const std::optional<v1::RunnerEvent> event = runner.events.Next()) {
      if (event->has_progress()) progress = event->progress();
      if (event->has_outcome()) outcome = event->outcome();
    }
    if (progress) run.stage = progress->stage();
    // The runner's own figure counts too, so passing the limit fails a job however briefly it does.
    run.peak_memory =
        std::max({run.peak_memory, PeakMemory(runner.process.pid()), outcome ? outcome->peak_memory_bytes() : 0});

    if (std::optional<v1::Outcome> breach = run.Breach(limits)) return *std::move(breach);
    if (outcome) return *std::move(outcome);
    if (progress) report(*progress);
    if (open) continue;
    if (const std::optional<Ending> ending = runner.process.Poll()) return run.Death(*ending, log);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));  // A process closes its files before it can be reaped.
  }
  return absl::CancelledError("The lease ended.");
}

}  // namespace vix

#include "worker/supervisor/supervise.h"

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"

namespace vix {
namespace {

namespace protocol = runner_protocol;
using Clock = std::chrono::steady_clock;

// How often the limits are checked. A runner can overshoot its memory by what it touches in this time.
constexpr std::chrono::milliseconds kCheckInterval(10);
constexpr std::chrono::milliseconds kFirstReport(20);
constexpr std::chrono::milliseconds kReportInterval(100);
constexpr int64_t kLastWordsBytes = 500;

// An outcome has to fit one RPC.
constexpr uint32_t kLargestEvent = uint32_t{3} << 20;
// So that a runner which floods its events can't keep its limits from being checked.
constexpr int kMostEventsPerCheck = 10'000;

// The runner's events are in a file, not a pipe, so that they wake nobody and never make it wait.
class EventReader {
 public:
  explicit EventReader(const File& file) : file_(file) {}

  // Nothing until all of the next has been written.
  std::optional<v1::RunnerEvent> Next() {
    uint32_t size = 0;
    if (pread(file_.descriptor(), &size, sizeof size, offset_) != sizeof size || size > kLargestEvent)
      return std::nullopt;
    std::string bytes(size, '\0');
    v1::RunnerEvent event;
    if (pread(file_.descriptor(), bytes.data(), size, offset_ + sizeof size) != size || !event.ParseFromString(bytes))
      return std::nullopt;
    offset_ += sizeof size + size;
    return event;
  }

 private:
  const File& file_;
  int64_t offset_ = 0;
};

// What is known of a run so far, from which any failure is explained.
struct Run {
  std::string source_name;
  RunnerLimits limits;
  v1::Progress progress;
  bool reported = false;
  std::optional<v1::Outcome> outcome;
  int64_t peak_memory = 0;
  Clock::time_point start = Clock::now();

  void CatchUp(EventReader& events) {
    for (int i = 0; i < kMostEventsPerCheck; ++i) {
      std::optional<v1::RunnerEvent> event = events.Next();
      if (!event) return;
      if (event->has_outcome()) outcome = std::move(*event->mutable_outcome());
      if (!event->has_progress()) continue;
      progress = event->progress();
      reported = false;
    }
  }

  v1::Outcome Fail(v1::ErrorCode code, const std::string& what, const std::string& advice) const {
    v1::Outcome failure = FailedOutcome(MakeError(
        code, absl::StrCat("The job on ", source_name, " ", what, " in the stage '", progress.stage(), "'. ", advice)));
    failure.set_peak_memory_bytes(peak_memory);
    return failure;
  }

  v1::Outcome TooLarge(const char* deed) const {
    return Fail(v1::ERROR_CODE_MEMORY_LIMIT,
                absl::StrCat(deed, " its memory limit of ", limits.memory_bytes >> 20, " MiB"),
                "The limit is the lower of the job's and the worker's --memory-limit.");
  }

  v1::Outcome TooLate() const {
    return Fail(v1::ERROR_CODE_DEADLINE_EXCEEDED, absl::StrCat("passed its deadline of ", limits.seconds, " s"),
                "A longer --deadline may let it finish.");
  }

  std::optional<v1::Outcome> Breach() const {
    if (peak_memory > limits.memory_bytes) return TooLarge("passed");
    if (Clock::now() - start > std::chrono::duration<double>(limits.seconds)) return TooLate();
    return std::nullopt;
  }

  v1::Outcome Death(const Ending& ending, const File& log) const {
    if (ending.signal == SIGXFSZ) return TooLarge("wrote more than");
    if (ending.signal == SIGKILL || ending.signal == SIGXCPU) {
      return Fail(v1::ERROR_CODE_RUNNER_KILLED, "was killed by " + ending.Describe(),
                  ending.signal == SIGKILL ? "Either someone ended it, or the host ran out of memory."
                                           : "The worker's host limits a process's CPU time.");
    }
    std::string last_words = log.ReadTail(kLastWordsBytes).value_or("");
    absl::StripAsciiWhitespace(&last_words);
    return Fail(v1::ERROR_CODE_RUNNER_CRASHED, "crashed with " + ending.Describe(),
                absl::StrCat(progress.stage() == "read" ? "The file may be damaged in a way that its reader missed."
                                                        : "That is a fault in Vix.",
                             last_words.empty() ? "" : " It last said: ", last_words));
  }

  v1::Outcome Conclude(const protocol::Ended& ended, const File& log) {
    // The system's own figure, so passing the limit fails a job however briefly it does.
    peak_memory = std::max(peak_memory, ended.peak_memory_bytes);
    if (std::optional<v1::Outcome> breach = Breach()) return *std::move(breach);
    if (!outcome) return Death({ended.exit_code, ended.signal}, log);
    outcome->set_peak_memory_bytes(peak_memory);
    return *std::move(outcome);
  }
};

// These hold even while the worker is stopped. The CPU time is more than the job can use before its deadline, with one
// more thread to hash. Its files are in memory, but in no process's count.
protocol::Request Backstops(const RunnerLimits& limits, int threads) {
  return {.cpu_seconds = static_cast<int64_t>(std::ceil(limits.seconds) + 1) * (threads + 1),
          .file_bytes = limits.memory_bytes};
}

absl::StatusOr<pid_t> StartRunner(RunnerLink& runner, const v1::RunnerInput& input, const RunnerFiles& files,
                                  const File& events, const RunnerLimits& limits, const std::stop_token& stop) {
  VIX_ASSIGN_OR_RETURN(const File task, File::InMemory("the task"));
  VIX_RETURN_IF_ERROR(task.Write(input.SerializeAsString()));

  std::vector<const File*> handed(protocol::kFirstWhole);
  handed[protocol::kInput] = &task;
  handed[protocol::kStdout] = &files.log;
  handed[protocol::kStderr] = &files.log;
  handed[protocol::kBlobs] = &files.blobs;
  handed[protocol::kArtefacts] = &files.artefacts;
  handed[protocol::kEvents] = &events;
  for (const File& blob : files.whole) handed.push_back(&blob);
  return runner.Start(Backstops(limits, input.task().request().run().threads()), handed, stop);
}

}  // namespace

absl::StatusOr<v1::Outcome> Supervise(RunnerLink& runner, const v1::RunnerInput& input, const RunnerFiles& files,
                                      const RunnerLimits& limits, absl::FunctionRef<void(const v1::Progress&)> report,
                                      const std::stop_token& stop) {
  VIX_ASSIGN_OR_RETURN(const File event_file, File::InMemory("the job's events"));
  VIX_ASSIGN_OR_RETURN(const pid_t pid, StartRunner(runner, input, files, event_file, limits, stop));
  EventReader events(event_file);
  Run run = {.source_name = input.task().request().source().name(), .limits = limits};
  run.progress.set_stage("start");

  for (Clock::time_point next_report = run.start + kFirstReport; !stop.stop_requested();) {
    const std::optional<protocol::Ended> ended = runner.Await(kCheckInterval);
    run.CatchUp(events);
    if (ended) return run.Conclude(*ended, files.log);

    run.peak_memory = std::max(run.peak_memory, PeakMemory(pid));
    if (std::optional<v1::Outcome> breach = run.Breach()) {
      runner.Kill();
      return *std::move(breach);
    }
    if (run.reported || Clock::now() < next_report) continue;
    report(run.progress);
    run.reported = true;
    next_report = Clock::now() + kReportInterval;
  }
  runner.Kill();
  return absl::CancelledError("The lease ended.");
}

}  // namespace vix

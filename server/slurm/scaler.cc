#include "server/slurm/scaler.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "platform/environment.h"
#include "platform/log.h"
#include "platform/pause.h"
#include "server/slurm/roster.h"

namespace vix::slurm {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Measuring the load is cheap, so it is done far more often than Slurm is asked.
constexpr std::chrono::milliseconds kTick(100);
// Slurm's commands give up on a busy controller sooner than this, and say so.
constexpr std::chrono::seconds kPatience(60);
constexpr int64_t kMostQuoted = 500;

int64_t Waiting(const Load& load) { return load.waiting_runs + load.waiting_scans; }

// Empty unless this host sees the nodes' folder too.
std::string LastWords(const std::filesystem::path& log) {
  const absl::StatusOr<File> file = File::OpenToRead(log);
  return file.ok() ? std::string(absl::StripAsciiWhitespace(file->ReadTail(kMostQuoted).value_or(""))) : "";
}

class Scaler {
 public:
  Scaler(SlurmOptions options, Submission submission, Cluster cluster, std::function<Load()> measure)
      : options_(std::move(options)),
        submission_(std::move(submission)),
        cluster_(std::move(cluster)),
        measure_(std::move(measure)) {}

  void operator()(const std::stop_token& stop) {
    do {
      const int64_t waiting = Observe();
      if (IsDue(waiting)) Adjust(stop);
    } while (Pause(kTick, stop));
  }

 private:
  int64_t Observe() {
    const Load load = measure_();
    roster_.Observe(load.workers);
    return Waiting(load);
  }

  // A server with nothing to do and no worker leaves Slurm in peace.
  bool IsDue(int64_t waiting) const {
    const Clock::time_point now = Clock::now();
    if (!listing_.Allows(now)) return false;
    if (!listed_at_) return true;
    return (waiting > 0 || !roster_.empty()) && now - *listed_at_ >= Seconds(options_.poll_seconds);
  }

  void Adjust(const std::stop_token& stop) {
    // Without a fresh count, any submission might pass the limit.
    const absl::StatusOr<std::vector<Allocation>> listed = cluster_.List(submission_.job_name, stop);
    if (!listed.ok()) return BackOff(listing_, listed.status());
    listing_.Succeed();
    listed_at_ = Clock::now();

    const int64_t waiting = Observe();
    const Roster::News news = roster_.Update(*listed);
    Heed(news);
    const Plan plan = Decide({waiting, options_.most_workers, submitting_.is_failing()}, news.recruits);
    if (submitting_.Allows(Clock::now())) Submit(plan.submit, stop);
    Cancel(plan.surplus, stop);
  }

  void Heed(const Roster::News& news) {
    if (news.has_new_proof) submitting_.Succeed();
    for (const auto& [job, cause] : news.failed) {
      submitting_.Fail(Clock::now());
      const std::filesystem::path log = submission_.logs / (WorkerName(job.id) + ".log");
      LogError("slurm worker failed", {{"worker", WorkerName(job.id)},
                                       {"node", job.node},
                                       {"cause", cause},
                                       {"log", log.native()},
                                       {"last_words", LastWords(log)},
                                       {"pause_seconds", submitting_.pause().count()}});
    }
    for (const Allocation& job : news.left) {
      LogInfo("slurm worker ended", {{"worker", WorkerName(job.id)}, {"state", job.state}});
    }
    for (const Allocation& job : news.blocked) {
      LogWarning("slurm worker is held up", {{"worker", WorkerName(job.id)}, {"reason", job.reason}});
    }
  }

  void Submit(int count, const std::stop_token& stop) {
    for (int i = 0; i < count; ++i) {
      const absl::StatusOr<std::string> id = cluster_.Submit(submission_, stop);
      if (!id.ok()) return BackOff(submitting_, id.status());
      roster_.Add(*id);
      LogInfo("slurm worker submitted", {{"worker", WorkerName(*id)}});
      Observe();
    }
  }

  // A place in Slurm's queue may have taken hours to earn, so it is kept through a lull as long as a worker would be.
  void Cancel(const std::vector<std::string>& surplus, const std::stop_token& stop) {
    if (surplus.empty()) all_needed_at_ = Clock::now();
    if (Clock::now() - all_needed_at_ < Seconds(options_.idle_seconds)) return;
    all_needed_at_ = Clock::now();
    if (const absl::Status cancelled = cluster_.CancelPending(surplus, stop); !cancelled.ok()) {
      return BackOff(listing_, cancelled);
    }
    LogInfo("slurm workers withdrawn", {{"slurm_jobs", absl::StrJoin(surplus, ",")}});
  }

  static void BackOff(Backoff& backoff, const absl::Status& failure) {
    if (absl::IsCancelled(failure)) return;
    backoff.Fail(Clock::now());
    LogError("slurm command failed", {{"cause", failure.message()}, {"pause_seconds", backoff.pause().count()}});
  }

  SlurmOptions options_;
  Submission submission_;
  Cluster cluster_;
  std::function<Load()> measure_;

  Roster roster_;
  Backoff listing_;
  Backoff submitting_;
  std::optional<Clock::time_point> listed_at_;
  Clock::time_point all_needed_at_ = Clock::now();
};

}  // namespace

absl::StatusOr<std::jthread> StartScaler(const SlurmOptions& options, const Home& home, std::function<Load()> measure) {
  if (options.most_workers == 0) return std::jthread();
  VIX_ASSIGN_OR_RETURN(Submission submission, PrepareSubmission(options, home));
  const std::string path = EnvironmentVariable("PATH");
  VIX_ASSIGN_OR_RETURN(Cluster cluster, Cluster::Find(path.empty() ? "/usr/bin" : path, kPatience));
  // A folder that was given may exist on the nodes alone.
  if (options.logs.empty()) VIX_RETURN_IF_ERROR(MakeFolders(submission.logs));
  LogInfo("slurm is in use", {{"job_name", submission.job_name}, {"most_workers", options.most_workers}});
  return std::jthread(Scaler(options, std::move(submission), std::move(cluster), std::move(measure)));
}

}  // namespace vix::slurm

#include "worker/supervisor/attempt.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "platform/pause.h"
#include "platform/text.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "proto/json/names.h"
#include "worker/supervisor/supervise.h"

namespace vix {
namespace {

// Each input starts as aligned as an allocation of its own would be.
constexpr int64_t kInputAlignment = 64;

// A large input is handed over as it is. The rest share a file, as descriptors are few.
constexpr int64_t kSmallestWhole = int64_t{1} << 20;
constexpr size_t kMostWhole = 128;

constexpr size_t kLogBytes = 4096;

// A scheduler kills a worker's processes one by one. If the worker is next, the job has not failed.
constexpr std::chrono::milliseconds kKillGrace(250);

// The server's blobs: in place for a worker that shares its disk, and otherwise by RPC.
struct ServerBlobs {
  const Workplace& workplace;
  Channel& server;
  const std::string& lease;
  const std::stop_token& stop;

  absl::StatusOr<File> Open(const Digest& digest) const {
    if (!digest.IsWellFormed()) return absl::InternalError("The task names an input by a malformed digest.");
    if (workplace.options.store) return workplace.options.store->OpenVerified(digest);
    v1::DownloadRequest request;
    *request.mutable_digest() = ToProto(digest);
    request.set_lease(lease);
    return workplace.cache.Get(digest, [&](ChunkSink sink) { return server.Download(request, sink, stop); });
  }

  // The digest is the word of a process that has parsed a user's file. Storing checks it only if the blob is new, and
  // one that is not new may be another client's.
  absl::Status Write(const Digest& digest, const File& file, int64_t offset) const {
    const std::optional<BlobStore>& store = workplace.options.store;
    const auto is_true = [&] { return DigestOf(file, {offset, digest.size}).value_or(Digest()) == digest; };
    if (!digest.IsWellFormed() || ((!store || store->Has(digest)) && !is_true()))
      return absl::InternalError("An artefact does not match the digest that its runner gave.");
    return store ? store->Put(digest, file, offset) : server.Upload(digest, file, offset, stop);
  }
};

// Sends progress from a thread of its own, so that limits are enforced while the server is slow.
class Reporter {
 public:
  Reporter(Channel& server, const std::string& lease) : server_(server), lease_(lease) {}

  void Post(const v1::Progress& progress) {
    const std::lock_guard lock(mutex_);
    latest_ = progress;
    posted_.notify_one();
    if (!sender_.joinable()) sender_ = std::jthread([this](const std::stop_token& stop) { Send(stop); });
  }

 private:
  void Send(const std::stop_token& stop) {
    v1::ReportRequest request;
    request.set_lease(lease_);
    for (std::unique_lock lock(mutex_); posted_.wait(lock, stop, [&] { return latest_.has_value(); }); lock.lock()) {
      *request.mutable_progress() = *std::exchange(latest_, std::nullopt);
      lock.unlock();
      server_.Report(request, stop).IgnoreError();  // A lost server ends the lease, which stops the run.
    }
  }

  Channel& server_;
  const std::string& lease_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::optional<v1::Progress> latest_;
  std::jthread sender_;
};

absl::Status GatherInputs(const ServerBlobs& blobs, v1::RunnerInput& input, RunnerFiles& files) {
  int64_t offset = 0;
  for (const Digest& digest : InputsOf(input.task().request())) {
    VIX_ASSIGN_OR_RETURN(File blob, blobs.Open(digest));
    if (digest.size >= kSmallestWhole && files.whole.size() < kMostWhole) {
      files.whole.push_back(std::move(blob));
      continue;
    }
    VIX_RETURN_IF_ERROR(files.blobs.Resize(offset));
    VIX_RETURN_IF_ERROR(blob.Read({0, digest.size}, [&](std::string_view chunk) { return files.blobs.Write(chunk); }));
    (*input.mutable_offsets())[digest.sha256] = offset;
    offset += (digest.size + kInputAlignment - 1) / kInputAlignment * kInputAlignment;
  }
  return absl::OkStatus();
}

// A cached input may be damaged after it was checked, and what a runner made of that must not reach the server's cache.
bool InputsHeld(const v1::RunnerInput& input, const RunnerFiles& files) {
  auto whole = files.whole.begin();
  return std::ranges::all_of(InputsOf(input.task().request()), [&](const Digest& digest) {
    const auto copy = input.offsets().find(digest.sha256);
    const bool copied = copy != input.offsets().end();
    return (copied ? DigestOf(files.blobs, {copy->second, digest.size}) : DigestOf(*whole++)).value_or(Digest()) ==
           digest;
  });
}

absl::Status StoreArtefacts(const ServerBlobs& blobs, const v1::Result& result, const File& artefacts) {
  int64_t offset = 0;
  for (const v1::Artefact& artefact : result.artefacts()) {
    VIX_RETURN_IF_ERROR(blobs.Write(FromProto(artefact.digest()), artefacts, offset));
    offset += artefact.digest().size();
  }
  return absl::OkStatus();
}

RunnerLimits LimitsOf(const v1::RunSettings& run, int64_t worker_memory) {
  const int64_t job_memory = run.has_memory_limit() ? int64_t{run.memory_limit()} << 20 : worker_memory;
  return {.seconds = run.deadline(), .memory_bytes = std::min(job_memory, worker_memory)};
}

absl::StatusOr<v1::Outcome> Produce(const ServerBlobs& blobs, RunnerLink& runner, const v1::Task& task,
                                    RunnerFiles& files) {
  VIX_ASSIGN_OR_RETURN(files.blobs, File::InMemory("the job's inputs"));
  VIX_ASSIGN_OR_RETURN(files.artefacts, File::InMemory("the job's artefacts"));
  VIX_ASSIGN_OR_RETURN(files.log, File::InMemory("the runner's log"));
  v1::RunnerInput input;
  *input.mutable_task() = task;
  v1::RunSettings& run = *input.mutable_task()->mutable_request()->mutable_run();
  if (run.threads() == 0) run.set_threads(blobs.workplace.options.cores);

  const absl::Status gathered = GatherInputs(blobs, input, files);
  if (absl::IsDataLoss(gathered)) {
    return absl::DataLossError(absl::StrCat("The server's copy of ", task.request().source().name(),
                                            ", or of a file that goes with it, is damaged. Submit the job again."));
  }
  VIX_RETURN_IF_ERROR(gathered);

  Reporter reporter(blobs.server, blobs.lease);
  absl::StatusOr<v1::Outcome> outcome = Supervise(
      runner, input, files, LimitsOf(run, blobs.workplace.options.memory_limit_bytes),
      [&](const v1::Progress& progress) { reporter.Post(progress); }, blobs.stop);
  if (!blobs.workplace.options.store && !blobs.stop.stop_requested() && !InputsHeld(input, files)) {
    return absl::DataLossError("An input was damaged on the worker's disk while the job ran. Submit the job again.");
  }
  if (!outcome.ok()) return absl::InternalError(outcome.status().message());
  VIX_RETURN_IF_ERROR(StoreArtefacts(blobs, outcome->result(), files.artefacts));
  return outcome;
}

// As UTF-8, in which a stray byte takes three.
std::string EndOf(const File& log) {
  const std::string text = ToUtf8(log.ReadTail(kLogBytes).value_or(""));
  size_t start = text.size() - std::min(text.size(), kLogBytes);
  while (start < text.size() && (text[start] & 0xC0) == 0x80) ++start;
  return text.substr(start);
}

}  // namespace

absl::Status Attempt(const Workplace& workplace, Channel& server, RunnerLink& runner, const v1::Order& order,
                     const std::stop_token& stop, const std::stop_token& hang_up) {
  const auto start = std::chrono::steady_clock::now();
  RunnerFiles files;
  const ServerBlobs blobs = {workplace, server, order.lease(), stop};
  absl::StatusOr<v1::Outcome> produced = Produce(blobs, runner, order.task(), files);
  // If the damage was in this worker's cache, a second try finds it there and downloads the input again.
  if (absl::IsDataLoss(produced.status()) && !workplace.options.store) {
    files = RunnerFiles();
    produced = Produce(blobs, runner, order.task(), files);
  }
  // Neither is the job's fault, so neither may become its outcome.
  if (stop.stop_requested()) return absl::CancelledError("The lease ended.");
  if (absl::IsUnavailable(produced.status())) return produced.status();

  v1::CompleteRequest request;
  request.set_lease(order.lease());
  request.set_log(EndOf(files.log));
  const v1::Outcome& outcome = *request.mutable_outcome() =
      produced.ok() ? *produced : FailedOutcome(ToError(produced.status()));
  if (outcome.error().code() == v1::ERROR_CODE_RUNNER_KILLED && !Pause(kKillGrace, workplace.departure.draining()))
    return absl::AbortedError("The runner was killed while its worker was leaving.");
  // The right program may be back on disk by the next task.
  if (outcome.error().code() == v1::ERROR_CODE_BUILD_CHANGED) runner.Kill();

  VIX_RETURN_IF_ERROR(server.Complete(request, hang_up));
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  LogInfo(order.task().request().has_settings() ? "job ended" : "scan ended",
          {{"lease", order.lease()},
           {"outcome", CodeName(outcome)},
           {"seconds", time.count()},
           {"peak_memory_bytes", outcome.peak_memory_bytes()}});
  return absl::OkStatus();
}

}  // namespace vix

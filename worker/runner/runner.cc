#include "worker/runner/runner.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "absl/strings/str_cat.h"
#include "kernel/base/parallel.h"
#include "kernel/base/status_macros.h"
#include "platform/text.h"
#include "proto/build_id.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "vix/v1/task.pb.h"
#include "worker/formats/scan.h"
#include "worker/runner/fork_server.h"
#include "worker/runner/protocol.h"
#include "worker/runner/result.h"

namespace vix {
namespace {

void Send(const File& events, const v1::RunnerEvent& event) {
  const auto size = static_cast<uint32_t>(event.ByteSizeLong());
  std::string frame(reinterpret_cast<const char*>(&size), sizeof size);
  event.AppendToString(&frame);
  events.Write(frame).IgnoreError();
}

// Mapped for the rest of the process's life.
absl::StatusOr<std::string_view> Map(int descriptor) {
  const File file(descriptor, "the job's inputs");
  const off_t size = lseek(descriptor, 0, SEEK_END);  // The sandbox refuses fstat, whose system call also takes paths.
  if (size == 0) return std::string_view();
  const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED) return SystemError("map", "the job's inputs");
  return std::string_view(static_cast<const char*>(start), size);
}

using BlobsBySha256 = std::map<std::string, std::string_view>;

absl::StatusOr<BlobsBySha256> MapBlobs(const v1::RunnerInput& given) {
  VIX_ASSIGN_OR_RETURN(const std::string_view packed, Map(runner_protocol::kBlobs));
  BlobsBySha256 blobs;
  int next_whole = runner_protocol::kFirstWhole;
  for (const Digest& digest : InputsOf(given.task().request())) {
    if (const auto offset = given.offsets().find(digest.sha256); offset != given.offsets().end()) {
      blobs[digest.sha256] = packed.substr(offset->second, digest.size);
    } else {
      VIX_ASSIGN_OR_RETURN(blobs[digest.sha256], Map(next_whole++));
    }
  }
  return blobs;
}

absl::StatusOr<JobInput> GatherInput(const v1::RunnerInput& given) {
  VIX_ASSIGN_OR_RETURN(const BlobsBySha256 blobs, MapBlobs(given));
  const auto contents = [&](const v1::Digest& digest) { return blobs.at(digest.sha256()); };
  v1::JobRequest request = given.task().request();
  JobInput input = {.source = {request.source().name(), contents(request.source().digest())},
                    .source_extension = given.task().extensions(0),
                    .formats = {request.formats().begin(), request.formats().end()}};
  const std::vector<const v1::File*> models = ModelsOf(request);
  for (int i = 1; i < std::ssize(models); ++i)
    input.setting_models[models[i]->name()].extension = given.task().extensions(i);
  for (const v1::Dependency& dependency : request.dependencies()) {
    if (!dependency.has_digest() || static_cast<size_t>(dependency.model()) >= models.size()) continue;
    auto& files = dependency.model() == 0 ? input.dependencies
                                          : input.setting_models[models[dependency.model()]->name()].dependencies;
    files[dependency.name()] = contents(dependency.digest());
  }
  for (const v1::File* file : NamedFiles(request)) {
    if (file != &request.source()) input.setting_files[file->name()] = contents(file->digest());
  }
  return input;
}

absl::StatusOr<v1::Result> Perform(const v1::RunnerInput& given, JobFunction run_job, Progress& progress) {
  VIX_ASSIGN_OR_RETURN(const JobInput input, GatherInput(given));
  const v1::JobRequest& request = given.task().request();
  if (!request.has_settings())
    return PackScan(
        ScanReferences(
            {.extension = input.source_extension, .bytes = input.source.bytes, .referenced = input.dependencies}),
        input.source.name);

  absl::StatusOr<JobResult> result;
  WithThreads(request.run().threads(), [&] { result = run_job(request.settings(), input, progress); });
  VIX_RETURN_IF_ERROR(result.status());
  return PackResult(*result, input.formats, File(runner_protocol::kArtefacts, "the job's artefacts"));
}

v1::Outcome Attempt(const v1::RunnerInput& given, JobFunction run_job, Progress& progress) {
  // A rebuild replaces this program under a running worker, and its results must not go under the old build's keys.
  if (given.task().results_id() != ResultsId()) {
    return FailedOutcome(MakeError(v1::ERROR_CODE_BUILD_CHANGED,
                                   "Vix was rebuilt or upgraded while its server ran. "
                                   "Restart the server, and submit the job again."));
  }
  try {
    absl::StatusOr<v1::Result> result = Perform(given, run_job, progress);
    if (!result.ok()) return FailedOutcome(JobError(result.status()));
    v1::Outcome outcome;
    *outcome.mutable_result() = *std::move(result);
    return outcome;
  } catch (const std::bad_alloc&) {
    return FailedOutcome(
        MakeError(v1::ERROR_CODE_MEMORY_LIMIT, absl::StrCat("The job on ", given.task().request().source().name(),
                                                            " asked for more memory than the host would give.")));
  }
}

void DoTask(JobFunction run_job) {
  v1::RunnerInput given;
  const absl::StatusOr<std::string_view> bytes = Map(runner_protocol::kInput);
  if (!bytes.ok() || !given.ParseFromArray(bytes->data(), static_cast<int>(bytes->size()))) return;

  const File events(runner_protocol::kEvents, "the job's events");
  Progress progress([&](const std::string& stage, double done) {
    v1::RunnerEvent event;
    event.mutable_progress()->set_stage(ToUtf8(stage));
    event.mutable_progress()->set_done(done);
    Send(events, event);
  });

  v1::RunnerEvent last;
  v1::Outcome& outcome = *last.mutable_outcome() = Attempt(given, run_job, progress);
  for (const StageTime& time : progress.Finish()) {
    v1::StageTime& stage = *outcome.add_stages();
    stage.set_name(ToUtf8(time.name));
    stage.set_seconds(time.seconds);
  }
  Send(events, last);
}

// Does once what libraries do on first use. Some of it needs files, which a runner can't open.
void WarmUp() {
  WithThreads(1, [] { ParallelChunks(2, 1, [](int /*begin*/, int /*end*/) {}); });  // oneTBB loads its allocator.
  v1::JobRequest request;
  request.mutable_settings()->mutable_import();
  InputsOf(request);  // Protobuf builds its descriptors.
}

}  // namespace

int RunTasks(JobFunction run_job, const std::vector<std::filesystem::path>& writable) {
  return ServeForks(WarmUp, [&] { DoTask(run_job); }, writable);
}

}  // namespace vix

#include "server/http/posting.h"

#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "server/api/blobs.h"
#include "server/api/jobs.h"

namespace vix::http {
namespace {

// Two for each of up to eight scans of each model, and the rest for damage.
constexpr int kMostRounds = 80;
constexpr std::chrono::seconds kWaitForWorker(60);

absl::Status Store(const ApiCall& call, const v1::Digest& digest, const FormRequest& form, const Spool& spool) {
  const auto offset = form.offsets.find(digest.sha256());
  if (offset == form.offsets.end())
    return absl::DataLossError("That job's files have left the cache. Send them again.");
  const auto feed = [&](ChunkSink sink) { return spool.file().Read({offset->second, digest.size()}, sink); };
  return api::Upload(call, digest, 0, feed).status();
}

void AddDependencies(const v1::SubmitResponse::Needs& needs, FormRequest& form) {
  v1::JobRequest& request = *form.submission.mutable_request();
  const std::string model = ModelsOf(request)[needs.model()]->name();
  for (const std::string& name : needs.dependencies()) {
    v1::Dependency& dependency = *request.add_dependencies();
    dependency.set_name(name);
    dependency.set_model(needs.model());
    if (const BundledFile* file = form.bundles[needs.model()].Find(model, name))
      *dependency.mutable_digest() = ToProto(file->digest);
  }
}

}  // namespace

absl::StatusOr<v1::Job> Post(const ApiCall& call, FormRequest form, const Spool& spool) {
  const auto give_up = std::chrono::steady_clock::now() + kWaitForWorker;
  for (int round = 0; round < kMostRounds;) {
    VIX_ASSIGN_OR_RETURN(const v1::SubmitResponse response, api::Submit(call, form.submission));
    if (response.has_job()) return response.job();
    const v1::SubmitResponse::Needs& needs = response.needs();
    if (needs.retry_after_ms() > 0) return Failure(v1::ERROR_CODE_QUEUE_FULL, "The queue is full. Try again later.");
    if (needs.worker()) {
      if (std::chrono::steady_clock::now() < give_up) continue;
      return absl::UnavailableError("No worker has been free to scan the input. Try again later.");
    }
    AddDependencies(needs, form);
    for (const v1::Digest& digest : needs.blobs()) VIX_RETURN_IF_ERROR(Store(call, digest, form, spool));
    ++round;
  }
  return absl::InternalError("The server keeps losing the files that it is sent. Its disk may be failing.");
}

}  // namespace vix::http

#include "server/intake.h"

#include <google/protobuf/util/message_differencer.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "server/job_rows.h"
#include "server/miss.h"
#include "server/request.h"
#include "server/task.h"

namespace vix {
namespace {

using Needs = v1::SubmitResponse::Needs;

constexpr size_t kLongestId = 64;
constexpr size_t kLongestLabel = 4096;
constexpr int kHighestPriority = 100;
constexpr int kRetryAfterMs = 250;
// A model names a library, which names images. A scene of scenes goes a few steps further.
constexpr int kMostScans = 8;

// Images and buffers name no other file, so a scan has no need of them.
bool MayReferToOthers(const v1::Dependency& dependency) {
  static constexpr auto kLeaves =
      std::to_array<std::string_view>({"avif", "basis", "bin",  "bmp", "dds", "exr", "gif", "glbin", "hdr",  "jpeg",
                                       "jpg",  "ktx",   "ktx2", "pcx", "png", "psd", "tga", "tif",   "tiff", "webp"});
  return dependency.has_digest() && std::ranges::count(kLeaves, ExtensionOf(dependency.name())) == 0;
}

template <typename Predicate>
v1::JobRequest WithDependencies(v1::JobRequest request, const Predicate& keep) {
  auto& dependencies = *request.mutable_dependencies();
  dependencies.erase(std::remove_if(dependencies.begin(), dependencies.end(), std::not_fn(keep)), dependencies.end());
  return request;
}

// The request as if that model were its source, and had no other.
v1::JobRequest ForModel(const v1::JobRequest& request, int model) {
  v1::JobRequest own = WithDependencies(request, [&](const v1::Dependency& each) { return each.model() == model; });
  *own.mutable_source() = *ModelsOf(request)[model];
  for (v1::Dependency& dependency : *own.mutable_dependencies()) dependency.clear_model();
  return own;
}

Needs UnansweredNames(std::set<std::string> names, const v1::JobRequest& request) {
  for (const v1::Dependency& dependency : request.dependencies()) names.erase(dependency.name());
  Needs needs;
  needs.mutable_dependencies()->Assign(names.begin(), names.end());
  return needs;
}

v1::SubmitResponse Ask(Needs needs) {
  v1::SubmitResponse response;
  *response.mutable_needs() = std::move(needs);
  return response;
}

v1::SubmitResponse Answer(v1::Job job) {
  v1::SubmitResponse response;
  *response.mutable_job() = std::move(job);
  return response;
}

absl::StatusOr<v1::Job> Draft(const Caller& caller, const v1::SubmitRequest& submission) {
  if (submission.priority() < -kHighestPriority || submission.priority() > kHighestPriority) {
    return absl::InvalidArgumentError("A priority is from -100 to 100.");
  }
  if (submission.label().size() > kLongestLabel) return absl::InvalidArgumentError("A label is up to 4,096 bytes.");
  v1::Job job;
  VIX_ASSIGN_OR_RETURN(*job.mutable_id(), ChooseId(submission.job_id()));
  VIX_ASSIGN_OR_RETURN(*job.mutable_request(), CompleteRequest(submission.request()));
  job.set_client(caller.name);
  job.set_priority(submission.priority());
  job.set_batch_id(submission.batch_id());
  job.set_label(submission.label());
  return job;
}

}  // namespace

absl::StatusOr<std::string> ChooseId(const std::string& wanted) {
  if (wanted.empty()) return RandomId();
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (wanted.size() <= kLongestId && std::ranges::all_of(wanted, is_plain)) return wanted;
  return absl::InvalidArgumentError("An id is up to 64 letters, digits, dashes and underscores.");
}

absl::StatusOr<v1::SubmitResponse> Intake::Submit(const Caller& caller, const v1::SubmitRequest& submission,
                                                  CallerWaits waits) {
  VIX_ASSIGN_OR_RETURN(v1::Job job, Draft(caller, submission));
  v1::JobRequest& request = *job.mutable_request();
  VIX_ASSIGN_OR_RETURN(Needs needs, MissingInputs(caller, request, /*verify=*/false));
  if (!needs.blobs().empty()) return Ask(needs);

  std::set<std::pair<int, std::string>> named;
  for (int model = 0; model < std::ssize(ModelsOf(request)); ++model) {
    VIX_ASSIGN_OR_RETURN(References references, FollowReferences(ForModel(request, model), waits));
    if (references.needs) {
      references.needs->set_model(model);
      return Ask(*references.needs);
    }
    if (references.failure) {
      VIX_ASSIGN_OR_RETURN(needs, MissingInputs(caller, request, /*verify=*/true));
      if (!needs.blobs().empty()) return Ask(needs);
      End(job, *references.failure);
      return Record(caller, std::move(job));
    }
    for (const std::string& name : references.names) named.emplace(model, name);
  }
  // A file that nothing refers to would only spoil the key.
  request = WithDependencies(std::move(request),
                             [&](const v1::Dependency& each) { return named.contains({each.model(), each.name()}); });
  return Admit(caller, std::move(job));
}

absl::StatusOr<Intake::References> Intake::FollowReferences(const v1::JobRequest& request, CallerWaits waits) {
  References found;
  const auto is_read = [&](const v1::Dependency& each) {
    return found.names.contains(each.name()) && MayReferToOthers(each);
  };
  for (int round = 0; round < kMostScans; ++round) {
    const v1::JobRequest known = WithDependencies(request, is_read);
    VIX_ASSIGN_OR_RETURN(const std::optional<v1::Outcome> scan, scheduler_.Scan(known, waits));
    if (!scan) {
      found.needs.emplace().set_worker(true);
      return found;
    }
    if (scan->has_error()) return References{.failure = scan};
    found.names.insert(scan->result().references().begin(), scan->result().references().end());
    if (Needs needs = UnansweredNames(found.names, request); !needs.dependencies().empty())
      return References{.needs = needs};
    if (std::ranges::count_if(request.dependencies(), is_read) == known.dependencies_size()) return found;
  }
  return References{.failure = FailedOutcome(MakeError(
                        v1::ERROR_CODE_TOO_LARGE,
                        absl::StrCat(request.source().name(), " refers to files that refer to others, more than ",
                                     kMostScans, " deep.")))};
}

absl::StatusOr<v1::SubmitResponse> Intake::Admit(const Caller& caller, v1::Job job) {
  job.set_key(KeyOf(JobTask(job.request())));
  VIX_ASSIGN_OR_RETURN(const std::optional<v1::Outcome> hit, FindSoundResult(job));
  if (hit) {
    EndAsHit(job, *hit);
    return Record(caller, std::move(job));
  }
  // A call that is repeated must get its job, however full the queue is by now.
  if (!scheduler_.HasRoomFor(job) && !ledger_.Find(job.id()).ok()) {
    metrics_.Refused();
    Needs room;
    room.set_retry_after_ms(kRetryAfterMs);
    return Ask(room);
  }
  VIX_ASSIGN_OR_RETURN(const Needs needs, MissingInputs(caller, job.request(), /*verify=*/true));
  if (!needs.blobs().empty()) return Ask(needs);
  VIX_ASSIGN_OR_RETURN(const std::optional<v1::Job> before, ledger_.Predecessor(job));
  job.set_cache_miss(ExplainMiss(job, before));
  return Record(caller, std::move(job));
}

absl::StatusOr<v1::SubmitResponse> Intake::Record(const Caller& caller, v1::Job job) {
  *job.mutable_create_time() = google::protobuf::util::TimeUtil::MillisecondsToTimestamp(NowUs() / 1000);
  absl::Status accepted = scheduler_.Accept(job);
  if (accepted.ok()) return Answer(std::move(job));
  if (absl::IsAborted(accepted)) {
    VIX_ASSIGN_OR_RETURN(const Needs needs, MissingInputs(caller, job.request(), /*verify=*/false));
    return Ask(needs);
  }
  // The job may be there already, even if the disk has filled since.
  absl::StatusOr<v1::Job> earlier = scheduler_.Get(job.id());
  if (!earlier.ok()) return accepted;
  if (caller.Sees(earlier->client()) &&
      google::protobuf::util::MessageDifferencer::Equals(earlier->request(), job.request())) {
    return Answer(*std::move(earlier));
  }
  return absl::AlreadyExistsError(absl::StrCat("Another request has the id '", job.id(), "'."));
}

absl::StatusOr<std::optional<v1::Outcome>> Intake::FindSoundResult(const v1::Job& job) {
  if (job.request().run().no_cache()) return std::nullopt;
  VIX_ASSIGN_OR_RETURN(std::optional<v1::Outcome> cached, ledger_.FindResult(job.key()));
  if (!cached) return std::nullopt;
  for (const v1::Artefact& artefact : cached->result().artefacts()) {
    const Digest digest = FromProto(artefact.digest());
    cache_.Touch(digest);
    if (cache_.blobs().OpenVerified(digest).ok()) continue;
    VIX_RETURN_IF_ERROR(ledger_.DropResult(job.key()));
    return std::nullopt;
  }
  return cached;
}

absl::StatusOr<Needs> Intake::MissingInputs(const Caller& caller, const v1::JobRequest& request, bool verify) {
  Needs needs;
  const BlobStore& blobs = cache_.blobs();
  for (const Digest& input : InputsOf(request)) {
    VIX_ASSIGN_OR_RETURN(const bool allowed, cache_.MayOpen(input, caller));
    if (allowed && (verify ? blobs.OpenVerified(input).ok() : blobs.Has(input))) {
      cache_.Touch(input);
    } else {
      *needs.add_blobs() = ToProto(input);
    }
  }
  return needs;
}

}  // namespace vix
